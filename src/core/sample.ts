import { UserError } from './errors.ts'
import {
  type EventBase,
  type EventData,
  type EventName,
  FAILURE_REASONS,
  type FailureReason,
  type HookEvent,
  START_REASONS,
  type StartReason,
  type Tool,
  type ToolKind,
  WAIT_REASONS,
  type WaitReason,
} from './events.ts'

/**
 * The fields that matter in a made-up event. The rest is filled in.
 *
 * @example
 * const fields: EventFields = { command: 'git push', attended: false }
 */
export interface EventFields extends Partial<EventBase> {
  prompt?: string
  reply?: string
  reason?: StartReason | WaitReason | FailureReason
  /** Makes the tool a shell. */
  command?: string
  /** Makes the tool an edit, unless `kind` says otherwise. */
  paths?: string[]
  mcp?: Tool['mcp']
  kind?: ToolKind
  input?: unknown
  status?: 'completed' | 'failed' | 'unknown'
  output?: string
  trigger?: 'manual' | 'auto'
  previous?: string
  continued?: boolean
}

export function sampleEvent(name: EventName, fields: EventFields): HookEvent {
  const { id = 'sample', host = 'sample', session = 'sample', cwd = '/project' } = fields
  const { project = cwd, projectId = project, worktree = project, attended = true } = fields
  const { agent, model, effort, turn, origin } = fields
  const base = { id, host, session, cwd, project, projectId, worktree, attended }
  return { ...base, agent, model, effort, turn, origin, ...dataOf(name, fields) }
}

function dataOf(name: EventName, fields: EventFields): EventData {
  const { prompt, reply, continued = false } = fields
  switch (name) {
    case 'session-start':
      return { name, reason: reasonOf(fields, START_REASONS) }
    case 'prompt':
      return { name, prompt: prompt ?? '' }
    case 'pre-tool':
      return { name, tool: toolOf(fields) }
    case 'post-tool':
      return {
        name,
        tool: toolOf(fields),
        status: fields.status ?? 'completed',
        output: fields.output,
      }
    case 'waiting':
      return { name, reason: reasonOf(fields, WAIT_REASONS) }
    case 'turn-failed':
      return { name, reason: reasonOf(fields, FAILURE_REASONS) }
    case 'cd':
      return { name, previous: fields.previous ?? '/' }
    case 'pre-compact':
      return { name, trigger: fields.trigger ?? 'auto' }
    case 'turn-end':
      return { name, prompt, reply, continued }
    case 'subagent-stop':
      return { name, reply, continued }
    default:
      return { name }
  }
}

/** The first of the event's reasons is the default. */
function reasonOf<Reason>({ reason }: EventFields, known: readonly Reason[]): Reason {
  const found = known.find((each) => reason === undefined || each === reason)
  if (!found) throw new UserError(`This event's reason is one of: ${known.join(', ')}.`)
  return found
}

function toolOf({ command, paths = [], mcp, kind, input = {} }: EventFields): Tool {
  if (command !== undefined) {
    return {
      kind: kind ?? 'execute',
      name: 'shell',
      input: { command },
      command,
      commands: [],
      paths,
    }
  }
  const fallback = paths.length > 0 ? 'edit' : 'other'
  return {
    kind: kind ?? fallback,
    name: mcp?.tool ?? kind ?? fallback,
    input,
    commands: [],
    paths,
    mcp,
  }
}
