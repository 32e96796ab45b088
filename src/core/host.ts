import type { Decision, Effect, Variables } from './answers.ts'
import type { ContextCap } from './context.ts'
import {
  EVENT_NAMES,
  type EventBase,
  type EventData,
  type EventName,
  type HookEvent,
  type Origin,
} from './events.ts'
import type { Fields } from './json.ts'
import type { Wire } from './wiring.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** What a host can do at one event. */
export interface Capability {
  /** The host's own names for it. One entry is registered for each. */
  native: readonly string[]
  /** Further names that are understood, for an entry that a user writes. */
  unregistered?: readonly string[]
  effects: readonly Effect[]
  /** It fires for only some occurrences. */
  isPartial?: boolean
  /** A limit that a plugin's author should know of. */
  note?: string
}

/** One event as a host sent it. */
export interface Signal {
  native: string
  name: EventName
  payload: Fields
  env: Environment
}

/** What a payload says. The runtime works out the rest of the event. */
export interface Decoded {
  occurrence: EventData
  facts: Pick<EventBase, 'agent' | 'model' | 'effort' | 'turn' | 'origin'>
  session?: string
  cwd?: string
  /** The folder the session was started in. */
  workspace?: string
  /** Left out when only the transcript can tell. */
  attended?: boolean
  transcript?: string
  /** A call id or a timestamp, by which a second copy of this event is recognised. */
  mark?: string
}

/** What to tell the host: labelled, within its cap, and holding only effects that it has. */
export interface HostAnswer {
  verdict?: { decision: Decision; reason: string }
  context?: string
  continue?: string
  env?: Variables
  message?: string
  /** New arguments for a call to one of Belay's own tools. No plugin's answer leads here. */
  input?: Fields
}

export interface Reply {
  stdout: string
  stderr: string
  exitCode: number
  /** For a host that takes variables through a file. */
  append?: { file: string; text: string }
}

/** One row of a transcript, as far as Belay cares. */
export interface TranscriptRow {
  prompt?: string
  reply?: string
  origin?: Origin
  attended?: boolean
  turn?: string
  model?: string
  effort?: string
  session?: string
  cwd?: string
  branch?: string
  at?: string
  /** For a host whose reply is all that was said in the turn: which part of it this row holds. */
  part?: string
  /** The agent goes on after this row, so what it has said is not yet its answer. */
  isMidTurn?: boolean
  /** The turn is over, and this row begins no other: a hook's feedback, a command, an interrupt. */
  ending?: 'finished' | 'abandoned'
  /** The files that tool calls set out to change. */
  edits?: { call?: string; paths: string[] }[]
  failedCalls?: string[]
  /** The whole transcript is a subagent's. */
  isSubagent?: boolean
}

/** Where a host keeps the transcripts of past sessions. */
export interface TranscriptArchive {
  /** Inside the host's config directory. */
  folders: readonly string[]
  /** Matches a transcript's path from its folder, written with forward slashes. */
  pattern: RegExp
  /** For a host whose rows do not say where the session ran. */
  cwdOf?: (transcript: string) => string | undefined
}

export interface TranscriptFormat {
  archive?: TranscriptArchive
  /** A line with none of these in it is skipped unparsed. */
  markers: readonly string[]
  read: (row: Fields) => TranscriptRow | undefined
}

/** The user's machine, as wiring sees it. */
export interface Machine {
  home: string
  env: Environment
  platform: string
  /** The shell of the user's account. */
  shell?: string
}

/** How a host reaches Belay. */
export interface Entry {
  /** The command for one of the host's events, in POSIX shell. It never changes. */
  command: (native: string) => string
  /** The same in PowerShell. On Windows both take the one-shot path. */
  powershell: (native: string) => string
  /** Above Belay's longest deadline. */
  timeoutSeconds: number
  /** Starts the MCP server. */
  mcp: { command: string; args: string[] }
}

/** The name under which hosts know Belay's MCP server. */
export const MCP_SERVER = 'belay'

/** How the MCP server finds the pre-tool event of a call. */
export type Tie =
  /** The call's `_meta` has the event's call id under this key. */
  | { by: 'id'; key: string }
  /** The answer to the event adds a stamp to the arguments. */
  | { by: 'stamp' }
  /** For a host whose events name no server, where a stamp could reach another server's tool. */
  | { by: 'arguments' }

export interface Host {
  id: string
  title: string
  /** An event without an entry never fires on this host. */
  capabilities: Partial<Record<EventName, Capability>>
  contextCap: ContextCap
  /** The variables that `decode` and `encode` read. The relay passes on no others. */
  variables: readonly string[]
  /** Nothing for an event that plugins should not see. Throws if the payload is not usable. */
  decode: (signal: Signal) => Decoded | undefined
  encode: (directive: HostAnswer, signal: Omit<Signal, 'payload'>) => Reply
  /** Without one, calls to Belay's tools have no known caller. */
  tie?: Tie
  /** Other hosts run this one's hook files too. */
  isBorrowed?: boolean
  /** Some hosts also run others' hook files. Given such a payload of its own, names the event. */
  recognise?: (payload: Fields, env: Environment) => string | undefined
  /** For a host that is not wired itself: the ids of those whose hook files it runs, best first. */
  guestOf?: readonly string[]
  /** The payload that this host would send, for trying the registered command without it. */
  rehearse: (event: HookEvent) => Fields
  transcript?: TranscriptFormat
  /** Variables that are set in the agent's shell, and not in a terminal of the user's. */
  shellMarks: readonly string[]
  /** The program's name on PATH. */
  program: string
  configDirectory: (machine: Machine) => string
  wires: (machine: Machine, entry: Entry) => Wire[]
  /** What makes the host ignore a JSON settings file, without a word or with only a warning. */
  chokesOn: readonly ('comments' | 'byte order mark')[]
  /** The host was never run: all of this is from its documentation. */
  isFromDocs?: boolean
  /** Settings of the host's own that keep wired hooks from running, each with its remedy. */
  obstacles?: (machine: Machine, folder: string) => string[]
  /** For a host that runs only hooks that the user has approved in it. */
  isTrusted?: (machine: Machine) => boolean
  /** What the user must still do in the host after `belay init`. */
  nextStep?: string
}

export const SILENCE: Reply = { stdout: '', stderr: '', exitCode: 0 }

/** The host's own event names, each with the event of Belay's that it maps to. */
export function nativeEvents({ capabilities }: Pick<Host, 'capabilities'>): Map<string, EventName> {
  const entries = Object.entries(capabilities) as [EventName, Capability][]
  return new Map(entries.flatMap(([name, { native }]) => native.map((each) => [each, name])))
}

export function eventNameOf({ capabilities }: Host, native: string): EventName | undefined {
  return EVENT_NAMES.find((name) => {
    const capability = capabilities[name]
    return capability?.native.includes(native) || capability?.unregistered?.includes(native)
  })
}
