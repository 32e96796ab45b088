import type { Step } from '../../shapes.ts'

/** One step, or a run of ordinary tool calls, which are the many and so are folded. */
export interface Row {
  steps: [Step, ...Step[]]
  kind: 'step' | 'calls' | 'running'
}

export function rowsOf(steps: readonly Step[], isWorking: boolean): Row[] {
  const callsWith = (...types: Step['type'][]): Set<number | undefined> =>
    new Set(steps.flatMap(({ type, call }) => (types.includes(type) && call ? call : [])))
  const answered = callsWith('RESULT', 'DENIED', 'ASKED')
  const denied = callsWith('DENIED')
  const lastTurn = steps.at(-1)?.turn

  function isRepeated({ type, cursor, call, change }: Step): boolean {
    if (type === 'CALL') return answered.has(cursor) && !change
    // The denial quotes the lessons that were looked up for it.
    return type === 'LOOKED' && denied.has(call)
  }

  function kindOf({ type, turn, change }: Step): Row['kind'] {
    if (change || (type !== 'CALL' && type !== 'RESULT')) return 'step'
    return type === 'CALL' && isWorking && turn === lastTurn ? 'running' : 'calls'
  }

  const rows: Row[] = []
  for (const step of steps.filter((each) => !isRepeated(each))) {
    const kind = kindOf(step)
    const last = rows.at(-1)
    const joins = kind === 'calls' && last?.kind === kind && belongTogether(last.steps[0], step)
    if (joins) last.steps.push(step)
    else rows.push({ steps: [step], kind })
  }
  return rows
}

function belongTogether(one: Step, other: Step): boolean {
  return one.agent?.id === other.agent?.id && isSameDay(one, other)
}

export function isSameDay(one: Step, other: Step): boolean {
  return new Date(one.at).toDateString() === new Date(other.at).toDateString()
}

export function isSameRow({ kind, steps }: Row, other: Row): boolean {
  const isSameSize = kind === other.kind && steps.length === other.steps.length
  return isSameSize && steps.every((step, index) => step === other.steps[index])
}
