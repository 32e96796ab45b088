import { join } from 'node:path'
import { UserError } from '../../core/errors.ts'
import type { HookEvent } from '../../core/events.ts'
import type { Capabilities, Host, HostAnswer, Reply } from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import { jsonReply, refusal } from '../replies.ts'
import { decode } from './decode.ts'

const capabilities: Capabilities = {
  'session-start': { native: ['session_start'], effects: [] },
  prompt: { native: ['user_prompt_submit'], effects: [] },
  'pre-tool': {
    native: ['pre_tool_use'],
    effects: ['deny'],
    note: 'a call that Grok cuts short counts as unreadable',
  },
  'post-tool': { native: ['post_tool_use', 'post_tool_use_failure'], effects: [] },
  'pre-compact': { native: ['pre_compact'], effects: [] },
  'subagent-start': { native: ['subagent_start'], effects: [] },
  'subagent-stop': { native: ['subagent_stop'], effects: ['continue'] },
  'turn-end': { native: ['stop'], effects: ['continue'], note: 'the prompt is not known' },
  'session-end': { native: ['session_end'], effects: [] },
}

function encode({ verdict, continue: reason }: HostAnswer): Reply {
  if (verdict) return refusal({ decision: 'deny', reason: verdict.reason }, verdict.reason)
  return jsonReply(reason ? { decision: 'block', reason } : {})
}

function rehearse(event: HookEvent): Fields {
  return {
    hookEventName: capabilities[event.name]?.native[0],
    sessionId: event.session,
    cwd: event.cwd,
    workspaceRoot: event.cwd,
    ...('prompt' in event && { prompt: event.prompt }),
    ...('reply' in event && { lastAssistantMessage: event.reply }),
    ...('tool' in event && {
      toolName: 'run_terminal_command',
      toolInput: { command: event.tool.command },
    }),
  }
}

export const grok: Host = {
  id: 'grok',
  title: 'Grok',
  protocol: {
    capabilities,
    contextCap: { size: 10_000, unit: 'characters' },
    variables: [],
    decode,
    encode,
    recognise: (payload) => ('workspaceRoot' in payload ? text(payload.hookEventName) : undefined),
    guestOf: ['claude-code', 'cursor'],
    samplePayload: rehearse,
  },
  install: {
    program: 'grok',
    shellVariables: [],
    configDirectory: ({ home }) => join(home, '.grok'),
    wires() {
      throw new UserError('Grok runs the hooks of other hosts. Wire claude-code or cursor instead.')
    },
    rejectsJsonWith: [],
    isFromDocs: true,
  },
}
