import type {
  EventBase,
  EventData,
  EventName,
  HookEvent,
  StartReason,
  Tool,
  ToolKind,
} from './events.ts'

/** The little that has to be said to make up an event. The rest is filled in. */
export interface Sketch extends Partial<EventBase> {
  prompt?: string
  reply?: string
  reason?: StartReason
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

export function sampleEvent(name: EventName, sketch: Sketch): HookEvent {
  const { id = 'sample', host = 'sample', session = 'sample', cwd = '/project' } = sketch
  const { project = cwd, projectId = project, worktree = project, attended = true } = sketch
  const { agent, model, effort, turn, origin } = sketch
  const base = { id, host, session, cwd, project, projectId, worktree, attended }
  return { ...base, agent, model, effort, turn, origin, ...occurrenceOf(name, sketch) }
}

function occurrenceOf(name: EventName, sketch: Sketch): EventData {
  const { prompt, reply, continued = false } = sketch
  switch (name) {
    case 'session-start':
      return { name, reason: sketch.reason ?? 'new' }
    case 'prompt':
      return { name, prompt: prompt ?? '' }
    case 'pre-tool':
      return { name, tool: toolOf(sketch) }
    case 'post-tool':
      return {
        name,
        tool: toolOf(sketch),
        status: sketch.status ?? 'completed',
        output: sketch.output,
      }
    case 'cd':
      return { name, previous: sketch.previous ?? '/' }
    case 'pre-compact':
      return { name, trigger: sketch.trigger ?? 'auto' }
    case 'turn-end':
      return { name, prompt, reply, continued }
    case 'subagent-stop':
      return { name, reply, continued }
    default:
      return { name }
  }
}

function toolOf({ command, paths = [], mcp, kind, input = {} }: Sketch): Tool {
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
