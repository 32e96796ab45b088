import { Memories } from '../src/plugins/memory/memories.ts'
import { recordDatabase } from '../src/sessions/tables.ts'
import { Store } from '../src/store/store.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { addEvent, fillTrail } from './audit.ts'
import { fillChanges } from './large-changes.ts'
import { seededRandom } from './measure.ts'
import { codingSet } from './recall-data.ts'
import { fill } from './recall-ranking.ts'

const MEMORIES = 100_000
const WORDS_IN_MEMORY = 40
const LESSONS = 1000
const SESSIONS = 1600
const EVENTS_IN_SESSION = 50
const LONG_SESSION = 200_000

/** 100,000 memories, 1,000 of them pinned lessons, a million audit entries and 10,000 edits, all in one project. */
export async function fillLargeStore(box: Sandbox): Promise<void> {
  fillTrail(box, 1_000_000 - LONG_SESSION)
  const store = new Store(box.belayHome)
  await fillMemories(new Memories(store, box.project))
  await fillChanges(store, box)
  fillSessions(store, box.project)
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

function fillSessions(store: Store, project: string): void {
  const database = recordDatabase(store)
  const addPrompt = (session: string): string =>
    addEvent(database, { name: 'prompt', host: 'codex', session, project }, [
      { type: 'PROMPT', details: {}, text: 'Why does the test fail after the migration?' },
    ])
  database.transaction(() => {
    for (let index = 0; index < SESSIONS * EVENTS_IN_SESSION; index++) {
      addPrompt(`session-${index % SESSIONS}`)
    }
    for (let index = 0; index < LONG_SESSION; index++) {
      if (index % 100 === 0) addPrompt('long')
      const memories = index % 20 === 0 ? [`memory-${index % MEMORIES}`] : undefined
      const type = memories ? 'LOOKED' : 'RESULT'
      addEvent(database, { name: 'post-tool', host: 'codex', session: 'long', project }, [
        { type, trailType: 'LOOKED', details: { tool: 'Read', memories } },
      ])
    }
  })
}
