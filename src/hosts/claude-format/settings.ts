import { join } from 'node:path'
import { type Capabilities, MCP_SERVER, nativeNames } from '../../core/host.ts'
import type { Json } from '../../core/json.ts'
import type { Wire } from '../../core/wiring.ts'
import { readText } from '../../system/files.ts'

/** Registers a command for each event in Claude Code's layout: `hooks`, event, group, handlers. */
export function hookWires(
  file: string,
  capabilities: Capabilities,
  handler: (native: string) => Record<string, Json>,
): Wire[] {
  return nativeNames(capabilities).map((native) => ({
    kind: 'json-item',
    file,
    path: ['hooks', native],
    value: { hooks: [{ type: 'command', ...handler(native) }] },
  }))
}

/** Lists each of Belay's tools under `permissions.allow`. */
export function approvalWires(file: string, tools: readonly string[]): Wire[] {
  return tools.map((tool) => ({
    kind: 'json-item',
    file,
    path: ['permissions', 'allow'],
    value: `mcp__${MCP_SERVER}__${tool}`,
  }))
}

/** A message for each settings file in these folders that switches all hooks off. */
export function findDisabledHooks(folders: string[]): string[] {
  return folders
    .flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')])
    .filter((file) => /"disableAllHooks"\s*:\s*true/.test(readText(file) ?? ''))
    .map((file) => `${file} switches all hooks off. Remove its "disableAllHooks".`)
}
