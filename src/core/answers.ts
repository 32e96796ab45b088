import type { EventName } from './events.ts'
import { HookFailure } from './failure.ts'
import { type Fields, isFields } from './json.ts'

export type Decision = 'deny' | 'ask' | 'block'

/**
 * One thing that an answer can bring about. There is none that approves.
 *
 * @example
 * const canAsk = (effects: readonly Effect[]) => effects.includes('ask')
 */
export type Effect = Decision | 'context' | 'env' | 'continue' | 'command' | 'output' | 'message'

/** What a plugin may answer to each event. Both the types and the run-time check follow from it. */
export const EFFECTS = {
  'pre-env': ['env', 'message'],
  'session-start': ['context', 'env', 'message'],
  prompt: ['context', 'block', 'message'],
  'pre-tool': ['context', 'deny', 'ask', 'command', 'message'],
  'post-tool': ['context', 'output', 'message'],
  waiting: ['message'],
  cd: ['env', 'message'],
  'pre-compact': ['context', 'block', 'message'],
  'subagent-start': ['context', 'message'],
  'subagent-stop': ['continue', 'message'],
  'turn-end': ['continue', 'message'],
  'turn-failed': ['message'],
  'session-end': ['message'],
} as const satisfies Record<EventName, readonly Effect[]>

const REFUSALS = {
  'pre-env': 'refuse',
  'session-start': 'refuse',
  prompt: 'block',
  'pre-tool': 'deny',
  'pre-compact': 'block',
} as const
export type Refusable = keyof typeof REFUSALS

/** What a failed `refuse` hook comes to. Nothing for an event that cannot be refused. */
export function refusalAt(name: EventName): Decision | 'refuse' | undefined {
  return REFUSALS[name as Refusable]
}

/** Variables to set, or with `null` to unset. */
export type Variables = Record<string, string | null>

/**
 * What a hook returns, at any event. Each event takes only some of these keys.
 *
 * @example
 * const answer: Answer = { decision: 'deny', reason: 'CI deploys production.' }
 */
export interface Answer {
  /** Text for the model. */
  context?: string
  decision?: Decision
  /** Why, in words the model or the user can act on. */
  reason?: string
  /** What the user reads in place of a reason that is written for the model. */
  summary?: string
  /** Text that starts one more turn. */
  continue?: string
  /** The command line to run in place of a shell call's. Every hook then judges the call again. */
  command?: string
  /** What the model sees in place of the call's output. */
  output?: string
  env?: Variables
  /** Text for the user. */
  message?: string
}

type EffectOf<Name extends EventName> = (typeof EFFECTS)[Name][number]
type Only<Name extends EventName, Needs, Value> = [Extract<EffectOf<Name>, Needs>] extends [never]
  ? never
  : Value

// Keys are typed `never` rather than left out, because a callback may return excess keys.
/**
 * The answers that one event takes.
 *
 * @example
 * const answer: AnswerTo<'turn-end'> = { continue: 'Run the tests first.' }
 */
export interface AnswerTo<Name extends EventName> {
  context?: Only<Name, 'context', string>
  decision?: Extract<EffectOf<Name>, Decision>
  reason?: Only<Name, Decision, string>
  summary?: Only<Name, Decision, string>
  continue?: Only<Name, 'continue', string>
  command?: Only<Name, 'command', string>
  output?: Only<Name, 'output', string>
  env?: Only<Name, 'env', Variables>
  message?: string
}

const DECISIONS: readonly Effect[] = ['deny', 'ask', 'block']
const VARIABLE_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/

/** Returns the value as an answer, or throws the `HookFailure` that says why it is none. */
export function checkAnswer(value: unknown, allowed: readonly Effect[]): Answer {
  if (value === undefined || value === null) return {}
  if (!isFields(value)) throw new HookFailure('output', 'an answer is an object, or nothing')
  checkDecision(value, allowed)
  for (const [key, field] of Object.entries(value)) {
    if (field !== undefined && key !== 'decision') checkField(key, field, value, allowed)
  }
  return value
}

function checkDecision({ decision }: Fields, allowed: readonly Effect[]): void {
  const words = allowed.filter((effect) => DECISIONS.includes(effect))
  if (decision === undefined || words.some((word) => word === decision)) return
  const choice = words.length > 0 ? `only '${words.join("' or '")}'` : 'no decision'
  throw new HookFailure('grant', `this event takes ${choice}; to let it pass, return nothing`)
}

function checkField(key: string, field: unknown, answer: Fields, allowed: readonly Effect[]): void {
  const keys = allowed.filter((effect) => !DECISIONS.includes(effect))
  if (key === 'reason' || key === 'summary') {
    if (answer.decision === undefined) throw new HookFailure('output', `a ${key} needs a decision`)
  } else if (!keys.some((known) => known === key)) {
    throw new HookFailure('output', `this event does not take ${JSON.stringify(key.slice(0, 40))}`)
  }
  if (key === 'env') {
    if (!areVariables(field)) throw new HookFailure('output', 'env maps names to strings or null')
  } else if (typeof field !== 'string') {
    throw new HookFailure('output', `${key} must be a string`)
  } else if (key === 'command' && !field.trim()) {
    throw new HookFailure('output', 'command is empty; to stop the call, deny it')
  }
}

function areVariables(value: unknown): value is Variables {
  if (!isFields(value)) return false
  return Object.entries(value).every(([name, setting]) => {
    const isValue = setting === null || (typeof setting === 'string' && !setting.includes('\0'))
    return VARIABLE_NAME.test(name) && isValue
  })
}
