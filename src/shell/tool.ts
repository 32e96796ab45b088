import { homedir } from 'node:os'
import type { Command } from '../core/command.ts'
import { analyse } from './index.ts'

/** What a line would run for this user. */
export function parseCommands(
  line: string,
  cwd: string,
  wrappers: readonly string[],
  env: NodeJS.ProcessEnv,
): Command[] {
  return analyse(line, { cwd, home: homedir(), tmpdir: env.TMPDIR, wrappers })
}
