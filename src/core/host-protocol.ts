import type { Decision, Effect, Variables } from './answers.ts'
import type { ContextCap } from './context.ts'
import type { EventBase, EventData, EventName, HookEvent } from './events.ts'
import type { Fields } from './json.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** How a host sends events to a hook, and how it takes the answers. */
export interface HostProtocol {
  capabilities: Capabilities
  contextCap: ContextCap
  /** Returns nothing for an event that plugins should not see. Throws if the payload is unusable. */
  decode: (event: HostEvent) => Decoded | undefined
  encode: (answer: HostAnswer, event: AnsweredEvent) => Reply
  /** A prompt without the words that the host puts around what the user wrote. */
  withoutBoilerplate?: (prompt: string) => string
  /** Its sessions count as unattended only if they are. Other hosts do not say. */
  tellsAttendance?: boolean
  /** It always shows the person the text that continues a turn, and never sends it back as a prompt. */
  showsContinuation?: boolean
  /** Without one, calls to Belay's MCP tools have no known caller. */
  callerLink?: CallerLink
  /** Other hosts also run this host's hook files, so an event may not be from this host. */
  hooksRunByOthers?: boolean
  /** Whose Claude Code hooks the host runs by itself, so that Belay must not run them again. */
  runsClaudeHooks?: readonly ('user' | 'project')[]
  /** For a host that runs others' hook files: the native event name, if the payload is its own. */
  recognise?: (payload: Fields, env: Environment) => string | undefined
  /** For a host that is not wired itself: the ids of those whose hook files it runs, best first. */
  guestOf?: readonly string[]
  /** The payload that this host would send, for testing the hook command without the host. */
  samplePayload: (event: HookEvent) => Fields
}

/** An event that is left out never fires on this host. */
export type Capabilities = Partial<Record<EventName, Capability>>

/** What a host can do at one event. */
export interface Capability {
  /** The host's own names for the event. One hook is registered for each. */
  native: readonly string[]
  /** Further names that Belay understands but does not register, for hooks set up by hand. */
  unregistered?: readonly string[]
  effects: readonly Effect[]
  /** The host fires the event only some of the time. */
  isPartial?: boolean
  /** A limit that a plugin's author should know of, in whole sentences. */
  note?: string
}

/** One event as a host sent it. */
export interface HostEvent {
  /** The host's own name for the event. */
  native: string
  name: EventName
  payload: Fields
  env: Environment
}

/** The event that an answer is for. It has no payload if that could not be read. */
export type AnsweredEvent = Omit<HostEvent, 'payload'> & { payload?: Fields }

/** What a payload says. The runtime works out the rest of the event. */
export interface Decoded {
  data: EventData
  facts: Pick<EventBase, 'agent' | 'model' | 'effort' | 'turn' | 'origin'>
  session?: string
  cwd?: string
  /** For a host whose shell stays where a command ends, with no payload saying where that is. */
  shell?: {
    /** The call names no folder, so it starts where the last one ended. */
    inheritsFolder: boolean
    /** It is still running, so the shell has not moved. */
    isBackground: boolean
  }
  /** The folder the session was started in. */
  workspace?: string
  /** Left out when only the transcript can tell. */
  attended?: boolean
  transcript?: string
  /** A call id or a timestamp, by which a second copy of this event is recognised. */
  dedupeKey?: string
  /** Effects that the host has at this event, but not for this call. */
  lacks?: readonly Effect[]
}

/** What to tell the host: labelled, within its cap, and holding only effects that it has. */
export interface HostAnswer {
  verdict?: HostVerdict
  context?: string
  continue?: string
  env?: Variables
  message?: string
  /** All the arguments of the call, if they have changed. Sending them must not approve it. */
  input?: Fields
  /** What the model is to see in place of the call's output. */
  output?: string
}

/** A host that has no way to tell the person something else than the model needs only `reason`. */
export interface HostVerdict {
  decision: Decision
  /** For a denial, all that the model must know. Otherwise the same as the summary. */
  reason: string
  /** For the person: what happened, and what they can do. Absent when Belay cannot run. */
  summary?: string
  /** The reason tells the model something that the summary does not. */
  hasAdvice?: boolean
}

/** What the hook command gives back to the host. */
export interface Reply {
  stdout: string
  stderr: string
  exitCode: number
  /** For a host that takes variables through a file. */
  append?: { file: string; text: string }
}

export const SILENCE: Reply = { stdout: '', stderr: '', exitCode: 0 }

/** How the MCP server finds the pre-tool event of a call. */
export type CallerLink =
  /** The call's `_meta` has the event's call id under this key. */
  | { by: 'id'; key: string }
  /** The answer to the event adds a stamp to the arguments. */
  | { by: 'stamp' }
  /** For a host whose events name no server, where a stamp could reach another server's tool. */
  | { by: 'arguments' }
