import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { expandGlob } from '../../../shell/glob.ts'
import type { Operand } from '../../../shell/options.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { cwdOf, earlierThan } from './earlier-commands.ts'
import { statsOf } from './file-kinds.ts'
import type { FileStatus } from './status.ts'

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

const MOST_MATCHES = 2000
const UNKNOWN_PART = /\$\([^)]*\)+|`[^`]*`|\$\{[^}]*\}|\$[\w@*]+/g
const CHECKED_VARIABLE = /^\$\{\w+:\?/

/** The paths that a word names, once the shell has expanded it. */
export function targetsOf(
  { value, position }: Operand,
  command: Command,
  context: GuardContext,
): Target[] {
  const cwd = cwdOf(command, context)
  const isUnknown = command.unknown.includes(position)
  const word = isUnknown ? guessWord(value, command) : value
  const emptied = isUnknown ? word.replace(UNKNOWN_PART, '') : word
  const isGuess = emptied !== word
  if (emptied === '' || (command.cwd === undefined && !isAbsolute(emptied))) return []
  if (isGuess && isNeverEmpty(word, command, context)) return []

  const isGlob = command.globs.includes(position) || (isUnknown && emptied.includes('*'))
  const matches = isGlob ? expandGlob(emptied, cwd, MOST_MATCHES) : []
  // Too many to look at one by one: the folder that holds them stands for them.
  if (matches.length === MOST_MATCHES && /(^|\/)\*$/.test(emptied)) {
    return [{ path: canonical(resolve(cwd, dirname(emptied))) }]
  }
  const paths = matches.length > 0 ? matches : [isAbsolute(emptied) ? emptied : `${cwd}/${emptied}`]
  const targets = paths.map((path) => ({ path: resolveParentLinks(path) }))
  if (!isGuess) return targets
  return targets
    .filter(({ path }) => statsOf(path))
    .map((target) => ({ ...target, ifEmpty: value }))
}

/** Resolves links as `rm` does: not the last part of the path, unless a slash follows it. */
export function resolveParentLinks(path: string): string {
  if (/\/\.{0,2}$/.test(path)) return canonical(path)
  return join(canonical(dirname(path)), basename(path))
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
    earlierThan(command, context).some(({ program, args }) => {
      if (program === 'mktemp') return true
      if (program === 'read') return args.includes(name)
      if (program === 'set') return args.some((flag) => /^-\w*u|^nounset$/.test(flag))
      return ['test', '[', '[['].includes(program) && args.some((tested) => tested.includes(name))
    })
  )
}
