import { randomUUID } from 'node:crypto'
import { sampleEvent } from '../src/core/sample.ts'
import { activityDatabase, noteMoment } from '../src/plugins/audit/activity.ts'
import { append } from '../src/plugins/audit/trail.ts'
import { Memories } from '../src/plugins/memory/memories.ts'
import { Store } from '../src/store/store.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { fillTrail } from './audit.ts'
import { seededRandom } from './measure.ts'
import { codingSet } from './recall-data.ts'
import { fill } from './recall-ranking.ts'

const MEMORIES = 100_000
const WORDS_IN_MEMORY = 40
const LESSONS = 1000
const SESSIONS = 1600
const EVENTS_IN_SESSION = 50
const LONG_SESSION = 200_000
const RETENTION = { keep_days: 90, keep_entries: 2_000_000 }

/** 100,000 memories, 1,000 of them pinned lessons, and a million audit entries, all in one project. */
export async function fillLargeStore(box: Sandbox): Promise<void> {
  fillTrail(box, 1_000_000 - LONG_SESSION)
  const store = new Store(box.belayHome)
  await fillMemories(new Memories(store, box.project))
  fillActivity(store, box.project)
  store.close()
}

/** Words drawn from a small vocabulary, so that every query matches many memories. */
async function fillMemories(memories: Memories): Promise<void> {
  const words = codingSet('coding').turns.flatMap(({ reply }) => reply.split(/\s+/))
  const random = seededRandom(1)
  const word = (): string | undefined => words[Math.floor(random() * words.length)]
  const lines = Array.from({ length: MEMORIES }, (_, index) => ({
    id: `memory-${index}`,
    session: `session-${index % SESSIONS}`,
    text: Array.from({ length: WORDS_IN_MEMORY }, word).join(' '),
  }))
  await fill(memories, lines.slice(LESSONS))
  for (const line of lines.slice(0, LESSONS)) {
    await memories.save({ ...line, kind: 'lesson', pinned: true })
  }
}

function fillActivity(store: Store, project: string): void {
  const note = (session: string, name: 'prompt' | 'post-tool'): void => {
    const event = { ...sampleEvent(name, { id: randomUUID(), session }), host: 'codex', project }
    noteMoment(store, { event, ms: 2, context: 300 }, RETENTION)
  }
  activityDatabase(store).transaction(() => {
    for (let index = 0; index < SESSIONS * EVENTS_IN_SESSION; index++) {
      note(`session-${index % SESSIONS}`, 'prompt')
    }
    for (let index = 0; index < LONG_SESSION; index++) {
      const setting = {
        id: randomUUID(),
        name: 'post-tool',
        host: 'codex',
        session: 'long',
        project,
      }
      const memories = index % 20 === 0 ? [`memory-${index % MEMORIES}`] : undefined
      append(store, setting, [{ type: 'LOOKED', tool: 'Read', memories }], RETENTION)
      if (index % 10 === 0) note('long', index % 100 === 0 ? 'prompt' : 'post-tool')
    }
  })
}
