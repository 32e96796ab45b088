import { join } from 'node:path'
import type { Protocol } from '../protocols/protocol.ts'
import type { Dialect } from '../script.ts'
import type { Move } from '../terminal.ts'

export interface Session {
  /** A scratch HOME. The client reads its settings from their default places in it. */
  home: string
  cwd: string
  prompt: string
  /** More arguments for the client. */
  args?: readonly string[]
  /** Continues the latest session of this `home` and `cwd`. */
  resume?: boolean
  /** False leaves Codex's review of hooks in force, so that it skips untrusted ones. */
  bypassHookTrust?: boolean
  /** False leaves the client in its default permission mode, where it may refuse a tool. */
  bypassPermissions?: boolean
  /** Starts the client's own interface in a terminal, where a person makes these moves. */
  terminal?: readonly Move[]
}

export interface Client {
  executable: string
  protocol: Protocol
  dialect: Dialect
  /** Points the client at the scripted model, with telemetry off. */
  prepare(session: Session): { args: string[]; env: Record<string, string> }
  addMcpServer(home: string, name: string, argv: readonly string[]): void
}

export const CLIENTS_FOLDER = join(import.meta.dirname, '../../clients')
export const PLATFORM = `${process.platform}-${process.arch}`

export function installed(path: string): string {
  return join(CLIENTS_FOLDER, 'node_modules', path)
}
