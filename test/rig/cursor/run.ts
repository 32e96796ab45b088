import { join } from 'node:path'
import { runInNamespace } from '../namespace.ts'
import { BASE_ENV } from '../run.ts'
import { assertScratch } from '../scratch.ts'
import type { Message } from './protobuf.ts'

export interface CursorJob {
  home: string
  cwd: string
  prompt: string
  requests: Message[]
  reply: string
  env: Record<string, string>
}

export interface CursorRun {
  /** What Cursor sent to its backend in answer to each request. */
  answers: string[]
}

/** The SDK asks for Node 22.13, and crashes on Node 20. */
export const CAN_RUN_CURSOR = Number.parseInt(process.versions.node, 10) >= 24

/** Runs one turn of Cursor's SDK, offline. Its tools and its hook runner are the real ones. */
export function runCursor(options: Omit<CursorJob, 'env'>): Promise<CursorRun> {
  const { home, cwd } = options
  for (const folder of [home, cwd]) assertScratch(folder)
  const job: CursorJob = { ...options, env: { ...BASE_ENV, HOME: home, PWD: cwd } }
  return runInNamespace(join(import.meta.dirname, 'inside.ts'), job)
}
