// What a command line proves about the commands in it.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Command } from '../../core/command.ts'
import { parseCommands } from '../../shell/tool.ts'
import { isWithin, toPosix } from '../../system/paths.ts'
import { isReader } from '../checkpoints/read-only.ts'
import { PROBE } from './command-pattern.ts'

/** With `||` or a lone `&`, a line can succeed though a command in it fails or never runs. */
const HIDES_FAILURE = /\|\||(?<![&|<>])&(?![&>])/
const GIT_KEEPING_FILES = ['add', 'branch', 'commit', 'fetch', 'push', 'tag']

export type Required = Pick<Command, 'program' | 'args' | 'isRemote'> & {
  /** From the top of the checkout, if the rule has a `cd`. */
  folder: string
}

export function requiredCommands(text: string): Required[] {
  const commands = withProbe(text, '/', [])
  const proven = succeededBefore(commands, commands.length - 1)
  const required = commands.slice(0, -1).filter(({ program }) => program !== 'cd')
  if (required.length === 0 || proven.length !== commands.length - 1) {
    throw new Error('its requires must be one command, or several joined by &&')
  }
  return required.map(({ program, args, isRemote, cwd = '/' }) => ({
    program,
    args,
    isRemote,
    folder: toPosix(cwd),
  }))
}

/** The line's commands, and last one more that would run if the line succeeded. */
export function withProbe(line: string, cwd: string, wrappers: readonly string[]): Command[] {
  return HIDES_FAILURE.test(line)
    ? []
    : parseCommands(`{ ${line}\n} && ${PROBE}`, cwd, wrappers, {})
}

/** The positions of the commands that must have succeeded for this one to run, latest first. */
export function succeededBefore(commands: readonly Command[], position: number): number[] {
  const positions: number[] = []
  for (let at = commands[position]?.after; at !== undefined; at = commands[at]?.after) {
    positions.push(at)
  }
  return positions
}

/** Other arguments could run a part of the tests, or none. */
export function isRunOf(
  { folder, ...required }: Required,
  command: Command,
  worktree: string,
): boolean {
  const { program, args, isRemote, cwd } = command
  const isHere = isRemote || (cwd !== undefined && isWithin(cwd, join(worktree, folder.slice(1))))
  return isHere && isDeepStrictEqual({ program, args, isRemote }, required)
}

export function mayChangeFiles(command: Command, worktree: string): boolean {
  const { program, args, writes } = command
  if (writes.some((path) => isWithin(path, worktree))) return true
  return !isReader(command) && !(program === 'git' && GIT_KEEPING_FILES.includes(args[0] ?? ''))
}
