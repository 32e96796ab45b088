import { dirname, join } from 'node:path'
import { parse as parseJson } from 'jsonc-parser'
import { parse } from 'smol-toml'
import { type HookCommand, type HostInstall, type Machine, MCP_SERVER } from '../../core/host.ts'
import { type Fields, fields, list } from '../../core/json.ts'
import { LAUNCHER_MARK, type TablePlace, type Wire } from '../../core/wiring.ts'
import { readText } from '../../system/files.ts'
import { canonical } from '../../system/project.ts'
import { hookWires } from '../claude-format/settings.ts'
import { loginShellCommand } from '../settings.ts'
import { protocol } from './protocol.ts'
import { findOutdatedVersion } from './version.ts'

/** Codex warns at every start of a longer timeout for these. */
export const LIMIT_SECONDS: Record<string, number> = { SessionEnd: 3, Interrupt: 3 }

export const install: HostInstall = {
  program: 'codex',
  promptArguments: (prompt) => ['--', prompt],
  shellVariables: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID', 'CODEX_SANDBOX'],
  configDirectory,
  wires,
  approvals,
  rejectsJsonWith: ['comments', 'trailing commas', 'byte order mark'],
  obstacles,
  isTrusted,
  recordsOf,
  nextStep:
    'Codex skips hooks until you trust them. Start `codex` and approve them when it says ' +
    '"Hooks need review", or under /hooks. Belay never writes that trust for you.',
}

function configDirectory({ home, env }: Machine): string {
  return env.CODEX_HOME || join(home, '.codex')
}

function hooksFile(machine: Machine): string {
  return join(configDirectory(machine), 'hooks.json')
}

export function configFile(machine: Machine): string {
  return join(configDirectory(machine), 'config.toml')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  return [
    ...hookWires(hooksFile(machine), protocol.capabilities, (native) => ({
      command: loginShellCommand(hook.command(native), machine),
      ...(machine.platform === 'win32' && { commandWindows: hook.powershell(native) }),
      timeout: LIMIT_SECONDS[native] ?? hook.timeoutSeconds,
    })),
    {
      kind: 'toml-table',
      file: configFile(machine),
      path: ['mcp_servers', MCP_SERVER],
      // Codex gives a server only the variables that are named here.
      value: { ...hook.mcp, env_vars: ['BELAY_OFF'] },
    },
  ]
}

function approvals(machine: Machine, tools: readonly string[]): Wire[] {
  return tools.map((tool) => ({
    kind: 'toml-table',
    file: configFile(machine),
    path: ['mcp_servers', MCP_SERVER, 'tools', tool],
    value: { approval_mode: 'approve' },
  }))
}

function obstacles(machine: Machine, folder: string): string[] {
  const switches = [configFile(machine), join(folder, '.codex', 'config.toml')]
    .filter((file) => fields(readConfig(file).features).hooks === false)
    .map((file) => `${file} switches all hooks off. Remove \`hooks = false\`.`)
  return [...switches, ...findOutdatedVersion(configDirectory(machine))]
}

/** Whether Codex has a trust record for each of Belay's hooks. Only Codex can check its hash. */
function isTrusted(machine: Machine): boolean {
  const records = fields(fields(readConfig(configFile(machine)).hooks).state)
  return trustKeys(hooksFile(machine)).every((spellings) => {
    const record = fields(spellings.map((key) => records[key]).find(Boolean))
    return record.trusted_hash !== undefined && record.enabled !== false
  })
}

function recordsOf(wired: readonly Wire[]): TablePlace[] {
  const hookFiles = wired.filter(({ kind }) => kind === 'json-item').map(({ file }) => file)
  return [...new Set(hookFiles)].flatMap((hookFile) => {
    const file = join(dirname(hookFile), 'config.toml')
    const keys = trustKeys(hookFile).flat()
    return keys.map((key) => ({ file, path: ['hooks', 'state', key] }))
  })
}

/**
 * For each of Belay's hooks, the keys that its trust record may have: with the file's path as given,
 * and with links resolved. A key is like `/path/hooks.json:pre_tool_use:0:0`.
 */
function trustKeys(file: string): string[][] {
  const hooks = fields(fields(parseJson(readText(file) ?? '{}')).hooks)
  const isBelays = (entry: unknown): boolean => JSON.stringify(entry).includes(LAUNCHER_MARK)

  return Object.entries(hooks).flatMap(([native, groups]) => {
    const group = list(groups).findIndex(isBelays)
    if (group < 0) return []
    const handler = list(fields(list(groups)[group]).hooks).findIndex(isBelays)
    const event = native.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    return [[file, canonical(file)].map((path) => `${path}:${event}:${group}:${handler}`)]
  })
}

export function readConfig(file: string): Fields {
  return parse(readText(file) ?? '')
}
