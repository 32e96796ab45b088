import { homedir } from 'node:os'
import type { Command } from '../core/command.ts'
import { analyse } from './index.ts'

/** The folder that a line leaves its shell in. Nothing if that is known only at run time. */
export function folderAfter(line: string, cwd: string): string | undefined {
  return analyse(`${line}\n\npwd`, { cwd, home: homedir() }).at(-1)?.cwd
}

/** What a line would run for this user. */
export function parseCommands(
  line: string,
  cwd: string,
  wrappers: readonly string[],
  env: NodeJS.ProcessEnv,
  toolName = '',
): Command[] {
  const shell = /powershell/i.test(toolName) ? 'powershell' : undefined
  return analyse(line, { cwd, home: homedir(), tmpdir: env.TMPDIR, wrappers, shell })
}
