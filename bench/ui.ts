import type { Answers } from '../src/ui/shapes.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { enter, startUi } from '../test/support/ui.ts'
import { medianOf } from './measure.ts'
import { report } from './report.ts'

export async function timeViews(box: Sandbox): Promise<void> {
  const { project } = box
  const long = { project, host: 'codex', session: 'long' }
  const views: [string, keyof Answers, object][] = [
    ['projects', 'overview', {}],
    ['sessions', 'sessions', { project }],
    ['timeline of 500 entries', 'timeline', { ...long, session: 'session-7' }],
    ['timeline of 200,000 entries', 'timeline', long],
    ['  from its middle', 'timeline', { ...long, before: 1_780_000 }],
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
      report(title, await medianOf(5, () => call(name, input)), 'ms', { atMost: 200 })
    }
  } finally {
    stop()
  }
}
