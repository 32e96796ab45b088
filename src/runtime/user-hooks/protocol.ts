import type { HookEvent } from '../../core/events.ts'
import type { Outcome } from '../../core/outcome.ts'

/** A bundled hook file. */
export interface Module {
  key: string
  path: string
  code?: string
  /** The name that its state is kept under. */
  name?: string
}

/** An event, before its command line is analysed. */
export interface Occasion {
  event: HookEvent
  wrappers: readonly string[]
  dryRun: boolean
}

/** Asks the hook process to go through the modules in order, with one `Result` for each. */
export type Order = { modules: Module[] } & (
  | { task: 'describe' }
  | ({ task: 'run'; isTimed: boolean } & Occasion)
  | ({ task: 'observe'; outcome: Outcome } & Occasion)
)

/** On the wire, `modules` holds only those that are new to the process, and `keys` names all. */
export type SentOrder = Order & { keys: string }

export interface Message {
  result: Result
  /** How many modules before this one finished in silence, and so had no message of their own. */
  silent: number
}

export interface Result {
  value?: unknown
  error?: string
  printed?: string
  warnings?: string[]
  /** The process stopped after this module, since its answer may end the chain. */
  isLast?: boolean
}
