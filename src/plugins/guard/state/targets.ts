import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { expandGlob } from '../../../shell/glob.ts'
import type { Operand } from '../../../shell/options.ts'
import { canonical } from '../../../system/project.ts'
import type { Scene } from '../rule.ts'
import { statsOf } from './kinds.ts'
import { cwdOf, earlierThan } from './line.ts'
import type { Standing } from './status.ts'

/** A path whose content a call would destroy. */
export interface Target {
  path: string
  /** Which of the files at or below it go. All, if absent. */
  takes?: (path: string) => boolean
  /** Only files that stand so with git go. */
  only?: readonly Standing[]
  /** It names only caches and leftovers. */
  isLitter?: boolean
  /** The word that it comes from, where a variable in that word is taken to be empty. */
  ifEmpty?: string
}

const MOST_MATCHES = 2000
const UNKNOWN_PART = /\$\([^)]*\)+|`[^`]*`|\$\{[^}]*\}|\$[\w@*]+/g
const CHECKED_VARIABLE = /^\$\{\w+:\?/

/** The paths that a word names, once the shell has expanded it. */
export function targetsOf({ value, position }: Operand, command: Command, scene: Scene): Target[] {
  const cwd = cwdOf(command, scene)
  const isUnknown = command.unknown.includes(position)
  const word = isUnknown ? likeliest(value, command) : value
  const emptied = isUnknown ? word.replace(UNKNOWN_PART, '') : word
  const isGuess = emptied !== word
  if (emptied === '' || (command.cwd === undefined && !isAbsolute(emptied))) return []
  if (isGuess && isNeverEmpty(word, command, scene)) return []

  const isGlob = command.globs.includes(position) || (isUnknown && emptied.includes('*'))
  const matches = isGlob ? expandGlob(emptied, cwd, MOST_MATCHES) : []
  // Too many to look at one by one: the folder that holds them stands for them.
  if (matches.length === MOST_MATCHES && /(^|\/)\*$/.test(emptied)) {
    return [{ path: canonical(resolve(cwd, dirname(emptied))) }]
  }
  const paths = matches.length > 0 ? matches : [isAbsolute(emptied) ? emptied : `${cwd}/${emptied}`]
  const targets = paths.map((path) => ({ path: located(path) }))
  if (!isGuess) return targets
  return targets
    .filter(({ path }) => statsOf(path))
    .map((target) => ({ ...target, ifEmpty: value }))
}

/** Links on the way are followed. The last is itself what goes, unless a slash follows it. */
export function located(path: string): string {
  if (/\/\.{0,2}$/.test(path)) return canonical(path)
  return join(canonical(dirname(path)), basename(path))
}

/** A default stands for its variable, and any name for what `xargs -I{}` puts under a folder. */
function likeliest(word: string, { via }: Command): string {
  const withDefault = word.replace(/^\$\{\w+:?-([^}$]+)\}/, '$1')
  return via.includes('xargs') ? withDefault.replace('/{}', '/*') : withDefault
}

function isNeverEmpty(word: string, command: Command, scene: Scene): boolean {
  if (CHECKED_VARIABLE.test(word) || /^(\$\(|`)/.test(word)) return true
  const name = word.match(/\$\{?(\w+)/)?.[1]
  if (name === undefined) return false
  return (
    name in command.env ||
    earlierThan(command, scene).some(({ program, args }) => {
      if (program === 'mktemp') return true
      if (program === 'read') return args.includes(name)
      if (program === 'set') return args.some((flag) => /^-\w*u|^nounset$/.test(flag))
      return ['test', '[', '[['].includes(program) && args.some((tested) => tested.includes(name))
    })
  )
}
