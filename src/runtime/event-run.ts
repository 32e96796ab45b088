import type { Step } from '../core/dispatch.ts'
import type { EntryDetails } from '../core/entry.ts'
import type { Outcome, Report } from '../core/outcome.ts'
import type { Invocation } from './runner/task.ts'

/** One event on its way through the plugins. */
export interface EventRun {
  invocation: Invocation
  /** What went wrong beside the answers. */
  reports: Report[]
  /** What plugins have added to the session's record. */
  entries: EntryDetails[]
  /** The work that hooks have left for after the verdict. */
  commits: Step[]
}

export function startRun(invocation: Invocation): EventRun {
  return { invocation, reports: [], entries: [], commits: [] }
}

/** One place that plugins come from, bound to one event. */
export interface PluginSource {
  /**
   * The hooks for the event.
   * Called when the sources before it have let the event pass, and again after a rewrite.
   */
  open(): Promise<Step[]>
  /** Called after the verdict, whether or not the source was opened. */
  observe?(outcome: Outcome): Promise<void>
  /** Called last, whatever has happened. */
  close?(outcome: Outcome): void | Promise<void>
}
