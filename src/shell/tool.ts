import { homedir } from 'node:os'
import type { Command } from '../core/command.ts'
import { analyse } from './index.ts'

/** What a line would run for this user. */
export function parseCommands(line: string, cwd: string, wrappers: readonly string[]): Command[] {
  return analyse(line, { cwd, home: homedir(), wrappers })
}
