import { isAbsolute } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { expandGlob } from '../../../shell/glob.ts'
import type { Operand } from '../../../shell/options.ts'
import { THIS_PLATFORM } from '../../../system/path-rules.ts'
import { toPosix } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { entriesOf, type ReadOptions, resolveParentLinks, statsOf } from './disk.ts'
import { cwdOf, earlierRunsOf, shortlyBefore } from './earlier-commands.ts'
import type { FileStatus } from './status.ts'
import { collect, select } from './time-limit.ts'

/** A path whose content a call would destroy. */
export interface Target {
  path: string
  /** Whether a file at or below `path` is destroyed. If absent, all are. */
  affects?: (path: string) => boolean
  /** Only files with one of these git statuses are destroyed. */
  only?: readonly FileStatus[]
  /** The command selects only caches and temporary files. */
  isJunk?: boolean
  /** Set if `path` assumes that a variable is empty: the argument as it was written. */
  ifEmpty?: string
}

const DOT_GLOB = /^(dotglob|glob_?dots)$/i
const UNKNOWN_PART = /\$\([^)]*\)+|`[^`]*`|\$\{[^}]*\}|\$[\w@*]+/g
const CHECKED_VARIABLE = /^\$\{\w+:\?/

/** The paths that a word names, once the shell has expanded it. */
export async function targetsOf(
  { value, position }: Operand,
  command: Command,
  context: GuardContext,
): Promise<Target[]> {
  const cwd = cwdOf(command, context)
  const isUnknown = command.unknown.includes(position)
  const word = isUnknown ? guessWord(value, command) : value
  const emptied = isUnknown ? word.replace(UNKNOWN_PART, '') : word
  const isGuess = emptied !== word
  if (emptied === '' || (command.cwd === undefined && !isAbsolute(emptied))) return []
  if (isGuess && isNeverEmpty(word, command, context)) return []

  const isGlob = command.globs.includes(position) || (isUnknown && emptied.includes('*'))
  const matches = isGlob ? await matchesOf(emptied, command, context) : []
  const paths = matches.length > 0 ? matches : [joinAsWritten(cwd, emptied)]
  const targets = await collect(context, paths, (path) => [
    { path: resolveParentLinks(path, context), ...(isGuess && { ifEmpty: value }) },
  ])
  return isGuess ? select(context, targets, ({ path }) => statsOf(path)) : targets
}

/** The paths that the shell would find for one of the command's patterns. */
export function matchesOf(
  pattern: string,
  command: Command,
  context: GuardContext,
  options?: ReadOptions,
): Promise<string[]> {
  const matches = expandGlob(pattern, cwdOf(command, context), {
    list: (folder) => entriesOf(folder, context, options),
    matchesDots: ['shopt', 'setopt']
      .flatMap((program) => earlierRunsOf(program, command, context))
      .some(({ args }) => args.some((word) => DOT_GLOB.test(word)) && !args.includes('-u')),
  })
  return collect(context, matches, (path) => [path])
}

/** Not normalized, since a final slash or a `..` after a link changes what a path names. */
function joinAsWritten(cwd: string, word: string): string {
  const path = toPosix(word)
  if (path.startsWith('/')) return THIS_PLATFORM.toNative(path)
  return THIS_PLATFORM.toNative(`${toPosix(cwd)}/${path}`)
}

/** Reads `${NAME:-default}` as its default, and `folder/{}` under `xargs` as `folder/*`. */
function guessWord(word: string, { via }: Command): string {
  const withDefault = word.replace(/^\$\{\w+:?-([^}$]+)\}/, '$1')
  return via.includes('xargs') ? withDefault.replace('/{}', '/*') : withDefault
}

function isNeverEmpty(word: string, command: Command, context: GuardContext): boolean {
  if (CHECKED_VARIABLE.test(word) || /^(\$\(|`)/.test(word)) return true
  const name = word.match(/\$\{?(\w+)/)?.[1]
  if (name === undefined) return false
  return (
    name in command.env ||
    shortlyBefore(command, context).some(({ program, args }) => {
      if (program === 'mktemp') return true
      if (program === 'read') return args.includes(name)
      if (program === 'set') return args.some((flag) => /^-\w*u|^nounset$/.test(flag))
      return ['test', '[', '[['].includes(program) && args.some((tested) => tested.includes(name))
    })
  )
}
