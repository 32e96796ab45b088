// What a command line proves about the commands in it.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Command } from '../../core/command.ts'
import { parseCommands } from '../../shell/tool.ts'
import { isWithin, toPosix } from '../../system/paths.ts'
import { isReader } from '../checkpoints/read-only.ts'
import { isOnLine, PROBE } from './command-pattern.ts'

/** With `||` or a lone `&`, a line can succeed though a command in it fails or never runs. */
const HIDES_FAILURE = /\|\||(?<![&|<>])&(?![&>])/
const GIT_KEEPING_FILES = ['add', 'branch', 'commit', 'fetch', 'push', 'tag']

export type Required = Pick<Command, 'program' | 'args' | 'isRemote'> & {
  /** From the top of the checkout, if the rule has a `cd`. */
  folder: string
}

export function requiredCommands(text: string): Required[] {
  const commands = withProbe(text, '/', [])
  const written = commands.filter(isOnLine).slice(0, -1)
  const required = written.filter(({ program }) => program !== 'cd')
  const proven = succeededBefore(commands, commands.length - 1)
  if (required.length === 0 || proven.length !== written.length) {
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
  if (HIDES_FAILURE.test(line)) return []
  const commands = parseCommands(`{ ${line}\n} && ${PROBE}`, cwd, wrappers, {})
  return commands.at(-1)?.program === PROBE ? commands : []
}

/** The positions of the line's own commands that must have succeeded for this one to run. */
export function succeededBefore(commands: readonly Command[], position: number): number[] {
  const positions: number[] = []
  let at = commands[position]?.after
  while (at !== undefined) {
    // A script's status is not that of the last command in its text.
    const own = commands[at]?.parent ?? at
    positions.push(own)
    at = commands[own]?.after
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
