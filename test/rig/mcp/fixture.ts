import { join } from 'node:path'
import type { Fields } from '../../../src/core/json.ts'
import { readText } from '../../../src/system/files.ts'
import { typescriptCommand } from '../typescript.ts'

export interface McpCall {
  name: string
  arguments: Fields
  _meta?: Fields
}

export interface McpFixtureOptions {
  /** The file that gets a line for each call. */
  log: string
  /** Names of the tools that answer "echoed" and their arguments. */
  echo?: readonly string[]
  /** Names of the tools that answer with an error, "failed" and their arguments. */
  fail?: readonly string[]
}

/** The command of a small stdio MCP server, for `addMcpServer`. */
export function mcpFixture({ log, echo = ['echo'], fail = ['fail'] }: McpFixtureOptions): string[] {
  return [
    ...typescriptCommand(join(import.meta.dirname, 'server.ts')),
    ...echo.map((name) => `--echo=${name}`),
    ...fail.map((name) => `--fail=${name}`),
    log,
  ]
}

export function readMcpCalls(log: string): McpCall[] {
  const lines = (readText(log) ?? '').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line))
}
