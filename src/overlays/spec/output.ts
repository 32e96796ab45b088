import { type Answer, checkAnswer, type Variables } from '../../core/answers.ts'
import { HookFailure } from '../../core/failure.ts'
import { type Fields, isFields } from '../../core/json.ts'
import { parseStrictJson } from './strict-json.ts'
import { EVENTS, isSettable, type OverlayEvent } from './vocabulary.ts'

const LONGEST_REASON = 1024
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/

export interface Limits {
  max_output: number
  max_payload: number
}

/** How a hook's process went. */
export interface ProcessResult {
  notRun?: boolean
  payloadSize?: number
  timedOut?: boolean
  stdout: Uint8Array
  /** An exit code, or the name of a signal. */
  exit: number | string
}

/** The answer of a run, or the first failure that applies. No failure quotes what the hook printed. */
export function answerOf(
  event: OverlayEvent,
  sets: readonly string[],
  run: ProcessResult,
  limits: Limits,
): Answer {
  const over = (name: keyof Limits): string => `is over ${limits[name]} bytes (overlays.${name})`
  if (run.notRun) throw new HookFailure('not-run', 'its interpreter is not installed')
  if ((run.payloadSize ?? 0) > limits.max_payload) {
    throw new HookFailure('payload-too-large', `the event ${over('max_payload')}`)
  }
  if (run.timedOut) {
    throw new HookFailure('timeout', 'it did not end within its timeout or overlays.timeout')
  }
  if (run.stdout.length > limits.max_output) {
    throw new HookFailure('too-large', `its output ${over('max_output')}`)
  }
  if (run.exit !== 0) throw new HookFailure('exit', `it ended with ${run.exit}`)

  const output = parse(run.stdout, event === 'pre-env')
  const answer = check(event, event === 'pre-env' ? { env: output } : output)
  const { context = '', reason = '', env = {} } = answer
  if (FORBIDDEN.test(context + reason)) throw malformed('has control characters in its text')
  if ([...reason].length > LONGEST_REASON) {
    throw malformed(`has a reason of over ${LONGEST_REASON} characters`)
  }
  checkNames(env, event === 'pre-env' ? undefined : sets)
  return answer
}

function malformed(what: string): HookFailure {
  return new HookFailure('output', `its output ${what}`)
}

function parse(stdout: Uint8Array, mayBeLines: boolean): Fields {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(stdout)
    const lines = text.split('\n').filter((line) => /[^ \t\r]/.test(line))
    if (lines.length === 0) return {}
    try {
      return objectIn(text)
    } catch (error) {
      if (!mayBeLines) throw error
      return Object.assign(Object.create(null), ...lines.map(objectIn))
    }
  } catch {
    throw malformed('is not one strict JSON object')
  }
}

function objectIn(text: string): Fields {
  const value = parseStrictJson(text)
  if (!isFields(value)) throw new Error('not an object')
  return value
}

function check(event: OverlayEvent, output: Fields): Answer {
  try {
    return checkAnswer(output, EVENTS[event].may)
  } catch (error) {
    if (HookFailure.from(error).cause !== 'grant') {
      throw malformed(`has a key or value that ${event} does not take`)
    }
    throw new HookFailure('grant', `its decision is not one that ${event} takes`)
  }
}

function checkNames(env: Variables, sets: readonly string[] | undefined): void {
  const names = Object.keys(env)
  if (!names.every((name) => isSettable(name) && (sets?.includes(name) ?? true))) {
    throw malformed('sets a variable that is reserved, or not in `sets`')
  }
  if (new Set(names.map((name) => name.toUpperCase())).size < names.length) {
    throw malformed('sets one variable in two spellings')
  }
}
