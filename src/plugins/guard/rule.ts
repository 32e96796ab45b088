import type { Config } from '../../config/index.ts'
import type { Command } from '../../core/command.ts'
import type { Tool } from '../../core/events.ts'
import type { Home } from '../../system/home.ts'

/** Everything around one tool call that a rule may look at. */
export interface Scene {
  tool: Tool
  /** All of the call's commands, for a rule that follows a pipe. */
  commands: readonly Command[]
  cwd: string
  /** The top of the checkout that the session works in. */
  worktree: string
  userHome: string
  belay: Home
  settings: Config['guard']
}

/** What would be lost or exposed, in words, or nothing if this call is harmless after all. */
export type Loss = string | undefined

export interface Rule {
  /** `family.name`. Users switch a rule, or a family, off by it. */
  id: string
  /** A safer way to the same end. */
  instead: string
  /** The programs whose commands `command` is shown, so that any other costs one lookup. */
  programs?: readonly string[] | 'all'
  /** Looks at the disk or asks git only once the words have made the command a candidate. */
  command?: (command: Command, scene: Scene) => Loss | Promise<Loss>
  /** For a call that is not a shell's, such as a read or an edit. */
  tool?: (scene: Scene) => Loss | Promise<Loss>
}
