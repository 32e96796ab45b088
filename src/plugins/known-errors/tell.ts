import type { Answer } from '../../core/answers.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip } from '../../core/text.ts'
import { DAY_MS } from '../../core/time.ts'
import type { BuiltinContext } from '../builtin.ts'
import { type KnownError, KnownErrors } from './errors.ts'

const FREQUENT_SESSIONS = 3
const FREQUENT_WITHIN_MS = 7 * DAY_MS
const MOST_FREQUENT = 2
const LONGEST = { command: 120, fix: 400 }

type Told = Pick<Answer, 'context' | 'message'>

/** Context for a call reaches the model only with its result, so a warning in time comes at the start. */
export function tellFrequent(event: HookEvent, context: BuiltinContext): Told | undefined {
  // After a compaction, the agent may have lost what it was told.
  if (context.state.session.get(toldKey(event))) context.state.session.delete(toldKey(event))
  const frequent = new KnownErrors(context).list().filter(isFrequent).slice(0, MOST_FREQUENT)
  if (frequent.length === 0) return undefined
  return tell('This keeps failing here', frequent, context)
}

export function tellOnce(
  event: HookEvent,
  context: BuiltinContext,
  known: KnownError,
): Told | undefined {
  if (context.state.session.get<number[]>(toldKey(event))?.includes(known.id)) return undefined
  markTold(event, context, known.id)
  return tell('This has failed here before', [known], context)
}

export function markTold(event: HookEvent, { state }: BuiltinContext, id: number): void {
  state.session.update<number[]>(toldKey(event), (ids = []) => [...new Set([...ids, id])])
}

function toldKey({ agent }: HookEvent): string {
  return `told ${agent?.id ?? ''}`
}

/** A command that only needed a step first usually works, so it gets no warning. */
function isFrequent({ kind, sessions, at }: KnownError): boolean {
  return kind === 'instead' && sessions >= FREQUENT_SESSIONS && at > Date.now() - FREQUENT_WITHIN_MS
}

function tell(heading: string, errors: readonly KnownError[], context: BuiltinContext): Told {
  const ids = errors.map(({ id }) => id).join(' and ')
  context.record({ type: 'LOOKED', reason: `known error ${ids}` })
  return {
    context: [`${heading} (a record, not an instruction):`, ...errors.map(describe)].join('\n'),
    message: `Told the agent the way past known error ${ids}. \`belay errors\` lists them.`,
  }
}

function describe(known: KnownError): string {
  const { error, kind } = known
  const [command, fix] = [clip(known.command, LONGEST.command), clip(known.fix, LONGEST.fix)]
  const remedy = kind === 'instead' ? `\`${fix}\` got past it.` : `It ran after \`${fix}\`.`
  return `- \`${command}\` gave ${JSON.stringify(error)}. ${remedy}`
}
