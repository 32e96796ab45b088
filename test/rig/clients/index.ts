import { existsSync } from 'node:fs'
import { assertScratch } from '../scratch.ts'
import { claudeCode } from './claude-code.ts'
import type { Client } from './client.ts'
import { cline } from './cline.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { geminiCli } from './gemini-cli.ts'
import { kilo, opencode } from './opencode.ts'
import { pi } from './pi.ts'
import { qwen } from './qwen.ts'

/** The clients that every test of a feature runs on. */
export const CLIENT_IDS = ['claude-code', 'codex', 'gemini-cli', 'copilot', 'opencode'] as const
/** With those that join only the main tests, which keeps the suite short. */
export const ALL_CLIENT_IDS = [...CLIENT_IDS, 'pi', 'qwen', 'kilo', 'cline'] as const
export type ClientId = (typeof ALL_CLIENT_IDS)[number]

export const CLIENTS: Record<ClientId, Client> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  copilot,
  opencode,
  pi,
  qwen,
  kilo,
  cline,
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
