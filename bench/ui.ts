import type { CallName, Sent } from '../src/ui/inputs.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { enter, startUi } from '../test/support/ui.ts'
import { EDITED_FILE } from './large-changes.ts'
import { medianOf } from './measure.ts'
import { report } from './report.ts'

/** These name a session or a call, which an empty store lacks. */
const NEED_DATA: CallName[] = ['session', 'diff', 'undo']

export async function timeViews(box: Sandbox, isEmpty: boolean): Promise<void> {
  const { project } = box
  const long = { project, host: 'codex', session: 'long' }
  const views: [string, CallName, Sent<CallName>][] = [
    ['projects', 'overview', {}],
    ['the cursor', 'pulse', {}],
    ['agents at work', 'active', {}],
    ['sessions', 'sessions', { project }],
    ['one session', 'session', long],
    ['timeline of 500 entries', 'timeline', { ...long, session: 'session-7' }],
    ['timeline of 200,000 entries', 'timeline', long],
    ['  from its middle', 'timeline', { ...long, before: 1_800_000 }],
    ['  its stops', 'timeline', { ...long, only: 'stops' }],
    ['  its changes', 'timeline', { ...long, only: 'changes' }],
    ['  its oldest changes', 'timeline', { ...long, only: 'changes', after: 0 }],
    ['  its recalls', 'timeline', { ...long, only: 'recalls' }],
    ['diff of 3,000 lines', 'diff', { id: 1, name: EDITED_FILE }],
    ['plan of an undo', 'undo', { id: 1 }],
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
    ['latency and context plots', 'usage', { project }],
  ]
  const { link, stop } = await startUi(box)
  try {
    const call = await enter(link)
    for (const [title, name, input] of views) {
      if (isEmpty && NEED_DATA.includes(name)) continue
      report(title, await medianOf(5, () => call(name, input)), 'ms', { atMost: 200 })
    }
  } finally {
    stop()
  }
}
