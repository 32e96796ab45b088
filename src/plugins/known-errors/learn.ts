import type { HookEvent } from '../../core/events.ts'
import { echoRemover } from '../../sessions/private-phrases.ts'
import { sanitizeDetails } from '../../sessions/sanitize.ts'
import type { BuiltinContext } from '../builtin.ts'
import { mayWrite } from '../checkpoints/read-only.ts'
import { type Attempt, type Failure, follow } from './attempts.ts'
import { asksForHelp, essenceOf, mayHideFailure } from './command-line.ts'
import { findErrorLine, looksFailed } from './error-line.ts'
import { type KnownError, KnownErrors } from './errors.ts'
import { markTold } from './tell.ts'

const MOST_OPEN = 3

type Result = HookEvent<'post-tool'>

/** Learns from a call's result, and returns the known error that it is, if any. */
export function learnFrom(event: Result, context: BuiltinContext): KnownError | undefined {
  const { session } = context.state
  const key = `open ${event.agent?.id ?? ''}`
  const open = session.get<Failure[]>(key) ?? []
  const hasWorked = !hasFailed(event)
  if (hasWorked && open.length === 0) return undefined
  if (event.tool.kind !== 'execute') {
    // What works after an edit was mended by the edit.
    if (hasWorked) session.delete(key)
    return undefined
  }

  const attempt = readAttempt(event, context, hasWorked)
  const { command, error, onlyReads } = attempt
  const failure = command && error ? { command, error, onlyReads, calls: 0, steps: [] } : undefined
  const errors = new KnownErrors(context)
  const known = failure && errors.find(failure)
  if (!context.memory.isCapturing || context.dryRun) return known

  const stillOpen: Failure[] = []
  for (const earlier of open) {
    const next = follow(earlier, attempt)
    if (next.open) stillOpen.push(next.open)
    // The agent that found the fix need not be told of it.
    if (next.fix) markTold(event, context, errors.save(earlier, next.fix, event.session))
  }
  if (failure) stillOpen.push(failure)
  session.set(key, stillOpen.slice(-MOST_OPEN))
  if (known) errors.noteMet(known.id, event.session)
  return known
}

function hasFailed({ tool, status, output = '' }: Result): boolean {
  if (status === 'failed') return true
  return (status === 'unknown' || mayHideFailure(tool.command ?? '')) && looksFailed(output)
}

function readAttempt(event: Result, context: BuiltinContext, hasWorked: boolean): Attempt {
  const withoutEchoes = echoRemover(context.store, event)
  const line = event.tool.command ?? ''
  const { command } = sanitizeDetails({ command: essenceOf(line) })
  const error = hasWorked ? undefined : findErrorLine(event.output ?? '', withoutEchoes)
  const onlyReads = asksForHelp(line) || !mayWrite(event.tool)
  return { command: command && withoutEchoes(command), hasWorked, error, onlyReads }
}
