import type { Command } from '../../core/command.ts'
import type { Tool } from '../../core/events.ts'
import type { Environment } from '../../core/host.ts'
import type { Home } from '../../system/home.ts'
import type { Loss } from './loss.ts'
import type { GuardSettings } from './settings.ts'

/** What a rule knows about one tool call. */
export interface GuardContext {
  tool: Tool
  /** All of the call's commands, for a rule that follows a pipe. */
  commands: readonly Command[]
  cwd: string
  /** The top of the checkout that the session works in. */
  worktree: string
  userHome: string
  belay: Home
  settings: GuardSettings
  /** The agent's values for the guard's `variables`. */
  env: Environment
}

export interface RuleInfo {
  /** `family.name`. Users switch a rule, or a family, off by it. */
  id: string
  /** What it stops. */
  description: string
  /** A safer way to do the same thing, which the agent is told. */
  instead: string
  /**
   * Command lines, one to a line, that this rule stops and that every rule passes, in the checkout
   * of `examples.test.ts`. They are plain text, so that a tool call spends nothing on them.
   */
  examples: { stop: string; pass: string }
}

export interface Rule extends RuleInfo {
  /** `command` is called only for these programs. */
  programs?: readonly string[] | 'all'
  /** Runs for every shell command, so it checks the arguments before it reads the disk or git. */
  command?: (command: Command, context: GuardContext) => Loss | Promise<Loss>
  /** Whether it could stop this command if a limit of the analysis had not hidden part of it. */
  watches?: (command: Command) => boolean
  /** For a call that is not a shell's, such as a read or an edit. */
  tool?: (context: GuardContext) => Loss | Promise<Loss>
}

export function examplesOf({ examples }: RuleInfo): Record<'stop' | 'pass', string[]> {
  const lines = (text: string): string[] => text.trim().split(/\n\s*/)
  return { stop: lines(examples.stop), pass: lines(examples.pass) }
}
