import type { Variables } from '../../core/answers.ts'
import type { Origin, Tool } from '../../core/events.ts'
import {
  type AnsweredEvent,
  type Capabilities,
  type Decoded,
  type HostAnswer,
  type HostEvent,
  type HostProtocol,
  type Reply,
  SILENCE,
} from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { quote } from '../../system/quote.ts'
import { decodeClaudeFormat, parseMcpName } from '../claude-format/decode.ts'
import { encodeClaudeFormat } from '../claude-format/encode.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { withDenialAsMessage } from '../replies.ts'
import { readResult, replaceOutput, TOOLS } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': { native: ['SessionStart'], effects: ['context', 'env', 'message'] },
  prompt: { native: ['UserPromptSubmit'], effects: ['context', 'block', 'message'] },
  'pre-tool': { native: ['PreToolUse'], effects: ['context', 'deny', 'ask', 'command', 'message'] },
  'post-tool': {
    native: ['PostToolUse', 'PostToolUseFailure'],
    effects: ['context', 'output', 'message'],
    note: 'A hook can replace the output of a shell call, a read of text or an MCP call, and only if the call succeeded.',
  },
  waiting: { native: ['PermissionRequest'], effects: [] },
  cd: { native: ['CwdChanged'], effects: ['env', 'message'] },
  'pre-compact': { native: ['PreCompact'], effects: ['context', 'block'] },
  'subagent-start': { native: ['SubagentStart'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['SubagentStop'], effects: ['continue', 'message'] },
  'turn-end': { native: ['Stop'], effects: ['continue', 'message'] },
  'turn-failed': {
    native: ['StopFailure'],
    effects: [],
    note: 'An interruption does not fire it, and `claude -p` may exit before the hook has run.',
  },
  'session-end': { native: ['SessionEnd'], effects: [] },
}

/** What stands before and after a plan that the user has accepted. */
const BOILERPLATE =
  /^Implement the following plan:|If you need specific details from before exiting plan mode.*/g

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'characters' },
  decode,
  encode,
  withoutBoilerplate: (prompt) => prompt.replace(BOILERPLATE, '').trim(),
  tellsAttendance: true,
  showsContinuation: true,
  callerLink: { by: 'id', key: 'claudecode/toolUseId' },
  hooksRunByOthers: true,
  runsClaudeHooks: ['user', 'project'],
  samplePayload: (event) => sampleClaudePayload(event, capabilities, 'Bash'),
}

function decode(event: HostEvent): Decoded | undefined {
  const { name, payload, env } = event
  // A compaction fires this event too, for a subagent that has no type and never started.
  if (name === 'subagent-stop' && !text(payload.agent_type)) return undefined
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED === '1'
  // With nobody there, the call is refused at once.
  if (name === 'waiting' && !attended) return undefined
  const decoded = decodeClaudeFormat(event, { table: TOOLS, findMcp, readResult })
  const origin = name === 'prompt' ? promptOrigin(text(payload.prompt)) : undefined
  return {
    ...decoded,
    facts: { ...decoded.facts, origin },
    workspace: env.CLAUDE_PROJECT_DIR,
    attended,
    lacks: name === 'post-tool' && !replaceOutput(payload, '') ? ['output'] : [],
  }
}

/** A task's notice, or a command that the user ran themselves and its output. */
const NOT_TYPED = /^\s*<(?:task-notification|bash-(?:input|stdout|stderr)|local-command-\w+)>/

/** Judged by the text, since the transcript has no row for a prompt yet when the hook runs. */
export function promptOrigin(prompt: string | undefined): Origin {
  return NOT_TYPED.test(prompt ?? '') ? 'automated' : 'human'
}

function findMcp({ payload }: HostEvent): Tool['mcp'] {
  const mcp = parseMcpName(payload.tool_name)
  // A plugin's server is named `plugin:<plugin>:<server>`.
  const server = text(fields(payload.mcp_server).name)?.replace(/^plugin:[^:]+:/, '')
  return mcp && { ...mcp, server: server ?? mcp.server }
}

function encode(answer: HostAnswer, { name, native, env, payload = {} }: AnsweredEvent): Reply {
  // Of one denial it shows the first line, and of several in a row nothing.
  const { verdict, input, output, message } = withDenialAsMessage(answer)
  // A turn is continued with context, because a block is shown to the user as an error.
  const context = escapeReminderTags(answer.context ?? answer.continue)
  // Only plain output reaches the summary.
  if (name === 'pre-compact' && verdict?.decision !== 'block') {
    return { ...SILENCE, stdout: context ?? '' }
  }

  const extras = {
    updatedToolOutput: output === undefined ? undefined : replaceOutput(payload, output),
  }
  const reply = encodeClaudeFormat({ verdict, context, input, message }, native, {
    inputField: 'updatedInput',
    extras,
  })
  if (!answer.env) return reply
  return { ...reply, append: { file: env.CLAUDE_ENV_FILE ?? '', text: exportScript(answer.env) } }
}

/** Claude Code wraps context in this tag, so the text must not close it. The length stays. */
function escapeReminderTags(context: string | undefined): string | undefined {
  return context?.replace(/<(?=\/?system-reminder)/gi, '‹')
}

function exportScript(variables: Variables): string {
  const lines = Object.entries(variables).map(([name, value]) =>
    value === null ? `unset ${name}` : `export ${name}=${quote(value)}`,
  )
  return `\n${lines.join('\n')}\n`
}
