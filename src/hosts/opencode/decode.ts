import type { EventData } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { preCompact, promptOf, sessionStart } from '../occurrence.ts'
import { typedText, withoutRunQuotes } from './prompt.ts'
import { postTool, toolOf, workingFolder } from './tools.ts'

export function decode(signal: HostEvent): Decoded | undefined {
  const { payload } = signal
  const extras = fields(payload.belay)
  const input = fields(payload.input)
  const properties = fields(fields(payload.event).properties)
  const info = fields(properties.info)

  const own = text(input.sessionID ?? properties.sessionID ?? extras.session)
  const root = text(extras.root ?? info.parentID)
  const data = root ? subagentOccurrence(signal) : occurrenceOf(signal)
  if (!data) return undefined
  const workspace = text(extras.directory ?? info.directory)
  return {
    data,
    facts: {
      agent: root && own ? { id: own, type: text(extras.agent ?? info.agent) } : undefined,
      model: text(extras.model),
      turn: text(extras.turn),
      origin: extras.automated ? 'automated' : undefined,
    },
    session: root ?? own,
    cwd: workingFolder(payload, workspace),
    workspace,
    attended: extras.attended === true,
    dedupeKey: text(input.callID),
  }
}

/** OpenCode runs a subagent as a session, but its task is no prompt and its end no turn's. */
function subagentOccurrence(signal: HostEvent): EventData | undefined {
  if (signal.native === 'session.compacted' || signal.name === 'prompt') return undefined
  if (signal.name === 'session-start') return { name: 'subagent-start' }
  return occurrenceOf(signal.name === 'turn-end' ? { ...signal, name: 'subagent-stop' } : signal)
}

function occurrenceOf({ name, native, payload }: HostEvent): EventData {
  const extras = fields(payload.belay)
  const ending = { reply: text(extras.reply), continued: extras.continued === true }
  const asTyped = (prompt: string): string => (extras.attended ? prompt : withoutRunQuotes(prompt))
  switch (name) {
    case 'session-start':
      if (native === 'session.compacted') return sessionStart('compact')
      return sessionStart(extras.resumed ? 'resume' : 'new')
    case 'prompt': {
      const { parts } = fields(payload.output)
      return promptOf(Array.isArray(parts) && asTyped(typedText(parts)))
    }
    case 'pre-tool':
      return { name, tool: toolOf(payload) }
    case 'post-tool':
      return postTool(payload)
    case 'pre-compact':
      return preCompact(extras.manual && 'manual')
    case 'turn-end':
      return { name, ...ending, prompt: text(asTyped(text(extras.prompt) ?? '')) }
    case 'subagent-stop':
      return { name, ...ending }
    case 'subagent-start':
      return { name }
    default:
      return { name: 'session-end' }
  }
}
