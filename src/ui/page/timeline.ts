import { count } from '../../core/text.ts'
import type { Session, Step } from '../shapes.ts'
import { call } from './api.ts'
import { type Child, h } from './dom.ts'
import { clock, fullTime } from './format.ts'
import { button, load } from './parts.ts'
import type { Route } from './route.ts'
import { callLine, describeStep, type StepView } from './step.ts'

/** The latest steps, under a button that puts the earlier ones in its own place. */
export async function timelineOf(
  route: Route,
  chosen: Session,
  before?: number,
): Promise<HTMLElement> {
  const { host, session } = chosen
  const { steps, earlier } = await call('timeline', {
    project: route.project,
    host,
    session,
    before,
  })
  const above = h('div', { tabIndex: -1 })
  const showEarlier = async (): Promise<void> => {
    await load(above, async () => [await timelineOf(route, chosen, earlier)])
    above.focus()
  }
  if (earlier !== undefined) above.append(button('Show earlier steps', showEarlier, 'more'))
  return h('div', '', above, h('ol', 'timeline', ...rowsOf(route, steps)))
}

/** Ordinary tool calls are the many, so each run of them is folded into one row. */
function rowsOf(route: Route, steps: Step[]): Child[] {
  const rows: (Step | [Step, ...Step[]])[] = []
  for (const step of steps) {
    const last = rows.at(-1)
    if (step.type !== 'RESULT') rows.push(step)
    else if (Array.isArray(last) && last[0].agent?.id === step.agent?.id) last.push(step)
    else rows.push([step])
  }
  return rows.map((row) => {
    if (Array.isArray(row)) return rowOf(row[0], folded(row))
    const view = describeStep(route, row)
    return view && rowOf(row, view)
  })
}

function folded(calls: Step[]): StepView {
  const tools = [...new Set(calls.map(({ tool }) => tool))].join(', ')
  const summary = h(
    'summary',
    '',
    count(calls.length, 'tool call'),
    h('span', 'quiet', ` · ${tools}`),
  )
  const lines = calls.map(callLine)
  return { tone: 'minor', body: [h('details', '', summary, ...lines)] }
}

function rowOf({ at, agent }: Step, { tone, label, note, body = [] }: StepView): HTMLElement {
  return h(
    'li',
    `${tone} ${agent ? 'nested' : ''}`,
    h('time', { dateTime: new Date(at).toISOString(), title: fullTime(at) }, clock(at)),
    h(
      'div',
      'step',
      label &&
        h(
          'p',
          'label',
          h('strong', '', label),
          note && h('span', 'quiet', note),
          agent && h('span', 'badge', agent.type ?? agent.id),
        ),
      ...body,
    ),
  )
}
