import type { Environment } from './host-protocol.ts'
import type { TablePlace, Wire } from './wiring.ts'

/** How to find a host on a machine, register Belay with it, and check that its hooks will run. */
export interface HostInstall {
  /** The program's name on PATH. */
  program: string
  /** The arguments that open the agent with this first prompt, and leave it open. */
  promptArguments?: (prompt: string) => string[]
  /** Variables that are set in the agent's shell, and not in the user's own terminal. */
  shellVariables: readonly string[]
  configDirectory: (machine: Machine) => string
  /** What `belay init` adds to the host's settings. */
  wires: (machine: Machine, hook: HookCommand) => Wire[]
  /** What lets the host call these tools of Belay's MCP server without asking, in every project. */
  approvals?: (machine: Machine, tools: readonly string[]) => Wire[]
  /** What makes the host ignore a JSON settings file, silently or with only a warning. */
  rejectsJsonWith: readonly JsonExtension[]
  /** What keeps Belay's hooks from working, such as the host's own settings, each with its remedy. */
  obstacles?: (machine: Machine, folder: string) => string[]
  /** For a host that runs only hooks that the user has approved in it. */
  isTrusted?: (machine: Machine) => boolean
  /** What the host itself writes about these wires, in a wired file. Uninstalling removes it. */
  recordsOf?: (wires: readonly Wire[]) => TablePlace[]
  /** What the user must still do in the host after `belay init`. */
  nextStep?: string
}

export type JsonExtension = 'comments' | 'trailing commas' | 'byte order mark'

/** The user's machine, as far as it decides where and how hooks are registered. */
export interface Machine {
  home: string
  env: Environment
  platform: string
  /** The login shell of the user's account. */
  shell?: string
}

/** The commands by which a host starts Belay. */
export interface HookCommand {
  /** The command for one of the host's events, in POSIX shell. Upgrades never change it. */
  command: (native: string) => string
  /** The same in PowerShell. On Windows both take the one-shot path. */
  powershell: (native: string) => string
  /** Longer than any deadline of Belay's own. */
  timeoutSeconds: number
  /** Starts the MCP server. */
  mcp: { command: string; args: string[] }
}

/** The name under which hosts know Belay's MCP server. */
export const MCP_SERVER = 'belay'
