import type { Answer } from '../core/answers.ts'
import type { EventName } from '../core/events.ts'
import { HookFailure } from '../core/failure.ts'
import { type Fields, fields, text } from '../core/json.ts'
import { clip, oneLine } from '../core/text.ts'
import { contentText } from '../hosts/tools.ts'

export interface Finished {
  /** An exit code, or the name of a signal. */
  exit: number | string
  stdout: string
  stderr: string
}

const BLOCKING_EXIT = 2
const PLAIN_TEXT_IS_CONTEXT: readonly EventName[] = ['session-start', 'prompt', 'pre-compact']

/** What a hook's exit code and output mean, read as Claude Code reads them. `allow` means nothing. */
export function readAnswer(event: EventName, payload: Fields, finished: Finished): Answer {
  const { exit, stdout, stderr } = finished
  const json = parseOutput(finished)
  const output = json ?? {}
  const specific = fields(output.hookSpecificOutput)
  const permission = event === 'pre-tool' ? specific.permissionDecision : undefined
  const reason = text(specific.permissionDecisionReason) ?? text(output.reason)
  const plainText = !json && exit === 0 && PLAIN_TEXT_IS_CONTEXT.includes(event)
  const context = text(plainText ? stdout.trim() : specific.additionalContext)
  const message = text(output.systemMessage)
  const isEnding = event === 'turn-end' || event === 'subagent-stop'

  if (output.continue === false) {
    const why = text(output.stopReason) ?? reason
    return isEnding ? { message: why ?? message } : { message, ...block(event, why) }
  }
  if (exit === BLOCKING_EXIT || output.decision === 'block' || permission === 'deny') {
    const answer = block(event, reason ?? text(stderr.trim()))
    return combine([
      answer,
      { message },
      event === 'post-tool' ? { context, ...newOutput(specific) } : {},
    ])
  }
  if (exit !== 0) {
    throw new HookFailure('exit', `it ended with ${exit}. ${clip(oneLine(stderr), 300)}`.trim())
  }
  checkWord('decision', output.decision, ['approve'])
  checkWord('permissionDecision', permission, ['allow', 'ask', 'defer'])
  if (isEnding) return { continue: context, message }
  return {
    context,
    message,
    ...(event === 'pre-tool' && newCommand(specific, payload)),
    ...(event === 'post-tool' && newOutput(specific)),
    ...(permission === 'ask' && { decision: 'ask', reason }),
  }
}

/** One answer from those for each file of a call. The tightest decision wins. */
export function combine(answers: Answer[]): Answer {
  const join = (key: 'context' | 'message'): string | undefined =>
    text([...new Set(answers.flatMap((answer) => answer[key] ?? []))].join('\n'))
  const decided = answers.filter(({ decision }) => decision)
  const { decision, reason } = decided.find((each) => each.decision !== 'ask') ?? decided[0] ?? {}
  const combined = { decision, reason, context: join('context'), message: join('message') }
  return Object.assign({}, ...answers, combined)
}

function parseOutput({ exit, stdout }: Finished): Fields | undefined {
  const trimmed = stdout.trim()
  if (!trimmed.startsWith('{') || !trimmed.endsWith('}')) return undefined
  try {
    return JSON.parse(trimmed)
  } catch {
    if (exit !== 0) return undefined
    throw new HookFailure('output', 'its output is not valid JSON')
  }
}

function block(event: EventName, reason: string | undefined): Answer {
  const objection = reason ?? 'A hook objects, and gave no reason.'
  switch (event) {
    case 'pre-tool':
      return { decision: 'deny', reason }
    case 'prompt':
    case 'pre-compact':
      return { decision: 'block', reason }
    case 'post-tool':
      return { context: objection }
    case 'turn-end':
    case 'subagent-stop':
      return { continue: objection }
    default:
      return { message: reason }
  }
}

function checkWord(field: string, word: unknown, known: unknown[]): void {
  if (word === undefined || word === null || known.includes(word)) return
  throw new HookFailure('output', `its ${field} is not one that Claude Code knows`)
}

function newCommand({ updatedInput }: Fields, { tool_name, tool_input }: Fields): Answer {
  const [before, after] = [fields(tool_input), fields(updatedInput)]
  if (tool_name === 'Bash') {
    return after.command === before.command ? {} : { command: text(after.command) }
  }
  if (!updatedInput || JSON.stringify(after) === JSON.stringify(before)) return {}
  throw new HookFailure('output', 'its updatedInput can only replace a shell command here')
}

function newOutput({ updatedToolOutput, updatedMCPToolOutput }: Fields): Answer {
  const response = updatedToolOutput ?? updatedMCPToolOutput
  const { stdout, file, result } = fields(response)
  const candidates = [response, stdout, fields(file).content, result, contentText(response)]
  return { output: candidates.find((each) => typeof each === 'string') }
}
