import { randomUUID } from 'node:crypto'
import { sampleEvent } from '../src/core/sample.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { activityDatabase, noteMoment } from '../src/plugins/audit/activity.ts'
import { append } from '../src/plugins/audit/trail.ts'
import { Memories } from '../src/plugins/memory/memories.ts'
import { Store } from '../src/store/store.ts'
import type { Answers } from '../src/ui/shapes.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { enter, startUi } from '../test/support/ui.ts'
import { fillTrail } from './audit.ts'
import { median, seededRandom } from './measure.ts'
import { codingSet } from './recall-data.ts'
import { fill } from './recall-ranking.ts'
import { heading, report } from './report.ts'
import { inSandbox } from './setup.ts'

const MEMORIES = 100_000
const WORDS_IN_MEMORY = 40
const LESSONS = 1000
const SESSIONS = 1600
const EVENTS_IN_SESSION = 50
const LONG_SESSION = 200_000
const RETENTION = { keep_days: 90, keep_entries: 2_000_000 }

export async function ui(): Promise<void> {
  heading('`belay ui` over 100,000 memories and a million entries, median of 5 calls')
  await inSandbox([claudeCode], async (box) => {
    fillTrail(box, 1_000_000 - LONG_SESSION)
    const store = new Store(box.belayHome)
    await fillMemories(new Memories(store, box.project))
    fillActivity(store, box.project)
    store.close()
    await timeViews(box)
  })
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

async function timeViews(box: Sandbox): Promise<void> {
  const { project } = box
  const long = { project, host: 'codex', session: 'long' }
  const views: [string, keyof Answers, object][] = [
    ['projects', 'overview', {}],
    ['sessions', 'sessions', { project }],
    ['timeline of 500 entries', 'timeline', { ...long, session: 'session-7' }],
    ['timeline of 200,000 entries', 'timeline', long],
    ['  from its middle', 'timeline', { ...long, before: { seq: 900_000, beats: 1000 } }],
    ['memories', 'memories', { project }],
    ['  lessons', 'memories', { project, kind: 'lesson' }],
    ['  search', 'memories', { project, query: 'test fails after the migration' }],
    [
      '  search among lessons',
      'memories',
      { project, query: 'test fails after the migration', kind: 'lesson' },
    ],
    [
      '  search among pins',
      'memories',
      { project, query: 'test fails after the migration', pinned: true },
    ],
    ['latency and context plots', 'usage', {}],
  ]
  const { link, stop } = await startUi(box)
  try {
    const call = await enter(link)
    for (const [title, name, input] of views) {
      const times: number[] = []
      while (times.length < 5) {
        const started = performance.now()
        await call(name, input)
        times.push(performance.now() - started)
      }
      report(title, median(times), 'ms', { atMost: 200 })
    }
  } finally {
    stop()
  }
}
