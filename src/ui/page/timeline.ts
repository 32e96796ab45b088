import { count } from '../../core/text.ts'
import type { Cursor, Session, Step } from '../shapes.ts'
import { call } from './api.ts'
import { type Child, h } from './dom.ts'
import { clock, fullTime } from './format.ts'
import { button, load } from './parts.ts'
import type { Place } from './place.ts'
import { callLine, type Telling, tell } from './telling.ts'

type EntryStep = Extract<Step, { kind: 'entry' }>

/** The latest steps, under a button that puts the earlier ones in its own place. */
export async function timelineOf(
  place: Place,
  chosen: Session,
  before?: Cursor,
): Promise<HTMLElement> {
  const { host, session } = chosen
  const { steps, earlier } = await call('timeline', {
    project: place.project,
    host,
    session,
    before,
  })
  const above = h('div', { tabIndex: -1 })
  const showEarlier = async (): Promise<void> => {
    await load(above, async () => [await timelineOf(place, chosen, earlier)])
    above.focus()
  }
  if (earlier) above.append(button('Show earlier steps', showEarlier, 'more'))
  return h('div', '', above, h('ol', 'timeline', ...rowsOf(place, steps)))
}

/** Ordinary tool calls are the many, so each run of them is folded into one row. */
function rowsOf(place: Place, steps: Step[]): Child[] {
  const rows: (Step | [EntryStep, ...EntryStep[]])[] = []
  for (const step of steps) {
    const last = rows.at(-1)
    if (!isOrdinary(step)) rows.push(step)
    else if (Array.isArray(last) && last[0].agent === step.agent) last.push(step)
    else rows.push([step])
  }
  return rows.map((row) => {
    if (Array.isArray(row)) return rowOf(row[0], folded(row))
    const telling = tell(place, row)
    return telling && rowOf(row, telling)
  })
}

function isOrdinary(step: Step): step is EntryStep & { entry: { tool: string } } {
  if (step.kind !== 'entry' || step.mentions.length > 0) return false
  return ['ACTION', 'LOOKED'].includes(step.entry.type) && step.entry.tool !== undefined
}

function folded(calls: EntryStep[]): Telling {
  const tools = [...new Set(calls.map(({ entry }) => entry.tool))].join(', ')
  const summary = h(
    'summary',
    '',
    count(calls.length, 'tool call'),
    h('span', 'quiet', ` · ${tools}`),
  )
  const lines = calls.map(({ entry }) => callLine(entry))
  return { tone: 'minor', body: [h('details', '', summary, ...lines)] }
}

function rowOf({ at, agent }: Step, { tone, label, note, body = [] }: Telling): HTMLElement {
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
          agent && h('span', 'badge', agent),
        ),
      ...body,
    ),
  )
}
