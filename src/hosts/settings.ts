import { parse } from 'jsonc-parser'
import { type Machine, MCP_SERVER } from '../core/host.ts'
import { type Fields, fields, type Json } from '../core/json.ts'
import type { Wire } from '../core/wiring.ts'
import { readText } from '../system/files.ts'
import { quote } from '../system/quote.ts'

const NON_POSIX_SHELL = /\/(fish|nu|t?csh|elvish|xonsh)$/

/** As much as can be read of a host's JSON settings. Reporting their errors is the host's job. */
export function readJsonSettings(file: string): Fields {
  try {
    return fields(parse(readText(file) ?? ''))
  } catch {
    return {}
  }
}

/** Registers Belay's MCP server in a JSON file that lists servers by name under `key`. */
export function mcpServerWire(file: string, value: Json, key = 'mcpServers'): Wire {
  return { kind: 'json-property', file, path: [key, MCP_SERVER], value }
}

/** Adapts a POSIX command for a host that runs hooks in the user's login shell, such as fish. */
export function loginShellCommand(command: string, { shell = '' }: Machine): string {
  return NON_POSIX_SHELL.test(shell) ? `/bin/sh -c ${quote(command)}` : command
}
