import { existsSync } from 'node:fs'
import { assertScratch } from '../scratch.ts'
import { claudeCode } from './claude-code.ts'
import type { Client } from './client.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { geminiCli } from './gemini-cli.ts'
import { opencode } from './opencode.ts'

export const CLIENT_IDS = ['claude-code', 'codex', 'gemini-cli', 'copilot', 'opencode'] as const
export type ClientId = (typeof CLIENT_IDS)[number]

export const CLIENTS: Record<ClientId, Client> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  copilot,
  opencode,
}

export function isInstalled(id: ClientId): boolean {
  return existsSync(CLIENTS[id].executable)
}

/** Adds a stdio server to the client's user settings in a scratch home. */
export function addMcpServer(
  id: ClientId,
  home: string,
  name: string,
  argv: readonly string[],
): void {
  assertScratch(home)
  CLIENTS[id].addMcpServer(home, name, argv)
}
