// If `build` is missing, `cd build; rm -rf *` empties the folder that the line started in.
import { existsSync } from 'node:fs'
import type { Command } from '../../core/command.ts'
import { pathFrom } from '../../system/paths.ts'
import { isReader } from '../checkpoints/read-only.ts'

/**
 * Puts the commands that follow a `cd` to a missing folder where they would really run. Only a `cd`
 * that starts the line is sure to fail: an earlier command may make the folder, or test for it.
 */
export function stayAfterFailedCd(commands: readonly Command[]): void {
  const [cd] = commands
  if (cd?.program !== 'cd' || commands.every(isReader)) return
  const folder = folderOf(cd)
  const mayGiveUp = commands.some(({ program }) => program === 'exit' || program === 'return')
  if (!folder || mayGiveUp || existsSync(folder)) return

  const neverRun = new Set([0])
  for (const [at, command] of commands.entries()) {
    if (command.after !== undefined && neverRun.has(command.after)) neverRun.add(at)
    else if (command.cwd === folder) command.cwd = cd.cwd
  }
}

function folderOf({ args, cwd, unknown, globs, isRemote }: Command): string | undefined {
  const name = args.at(-1)
  const isKnown = !isRemote && unknown.length + globs.length === 0
  return isKnown && cwd && name && name !== '-' ? pathFrom(cwd, name) : undefined
}
