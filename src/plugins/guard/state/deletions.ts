import { basename, join, relative } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type OptionSpec, parseOptions } from '../../../shell/options.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import { pathFrom, toPosix } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { resolveParentLinks, statsOf } from './disk.ts'
import { cwdOf, findReadCommand, upstreamCommands } from './earlier-commands.ts'
import { findDeletes, parseFind } from './find.ts'
import { linesFound, regExpOf, searchOf } from './search.ts'
import { TRACKED } from './status.ts'
import { type Target, targetsOf } from './targets.ts'
import { textStart } from './text.ts'
import { collect, select } from './time-limit.ts'

/** Finds the paths that a command would delete or overwrite. */
export type TargetFinder = (command: Command, context: GuardContext) => Promise<Target[]>

const LINE_FILTERS = ['grep', 'egrep', 'sort', 'uniq', 'head', 'tail', 'tr', 'tee']
const LISTS_MATCHING_FILES = /^-[a-zA-Z]*l[a-zA-Z]*$|^--files-with-matches$/
const PLAIN_PATTERN = /^([\w./-]|\\\.)+\$?$/
export const RSYNC_OPTIONS = [
  '-e',
  '--rsh',
  '--exclude',
  '--include',
  '-f',
  '--filter',
  '--exclude-from',
]

/** A program that deletes its operands. */
export function operands(spec: OptionSpec = []): TargetFinder {
  return async (command, context) => {
    const options = parseOptions(command.args, spec)
    if (options.has('--help', '--version')) return []
    const named = await collect(context, options.operands, (operand) =>
      targetsOf(operand, command, context),
    )
    const takesOutput =
      command.via.includes('xargs') || command.args.some((word) => /^(\$\(.*\)|`.*`)$/s.test(word))
    const takesLine = command.args.some((word) => /^\$\{?\w+\}?$/.test(word))
    const taker = takesOutput
      ? command
      : takesLine && (findReadCommand(command, context) ?? command)
    return taker ? [...named, ...(await listedFor(taker, context))] : named
  }
}

/** A program that also expands a quoted pattern, as `rimraf` does. */
export const globbedAndDeleted: TargetFinder = async (command, context) => {
  const quoted = parseOptions(command.args).operands.filter(
    ({ value, position }) =>
      /[*?]/.test(value) && ![...command.globs, ...command.unknown].includes(position),
  )
  const matched = await collect(context, quoted, (operand) =>
    targetsOf(operand, { ...command, globs: [operand.position] }, context),
  )
  return [...(await operands()(command, context)), ...matched]
}

export const removed: TargetFinder = async (command, context) => {
  // The paths behind `{}` are found when the `find` command itself is checked.
  const named = await operands()(command, context)
  const targets = named.filter(({ path }) => basename(path) !== '{}')
  if (parseOptions(command.args).has('-r', '-R', '--recursive')) return targets
  return select(
    context,
    targets,
    ({ path, affects, only }) => affects || only || !statsOf(path)?.isDirectory(),
  )
}

export const foundAndDeleted: TargetFinder = async (command, context) =>
  findDeletes(command.args) ? found(command, context) : []

const found: TargetFinder = async (command, context) => {
  const { roots, isForJunk, reaches } = parseFind(command.args)
  return collect(context, roots, async (root) =>
    (await targetsOf(root, command, context)).map((target) => ({
      ...target,
      isJunk: isForJunk,
      affects: (path: string) => reaches(path, target.path, root.value),
    })),
  )
}

/** The paths that the commands feeding this one would print. */
const listedFor: TargetFinder = async (command, context) =>
  collect(context, upstreamCommands(command, context), async (source) => {
    const { program, args } = source
    if (program === 'find') return found(source, context)
    if (program === 'git' && args[0] !== 'grep') return listedByGit(source, context)
    if (program === 'echo' || program === 'printf') return operands()(source, context)
    if (program === 'ls') {
      if (parseOptions(args).operands.length > 0) return operands()(source, context)
      return targetsOf({ value: '*', position: 0 }, { ...source, globs: [0] }, context)
    }
    if (args.some((word) => LISTS_MATCHING_FILES.test(word))) return searched(source, context)
    if (!LINE_FILTERS.includes(program)) return []
    return collect(context, await listedFor(source, context), narrowingBy(source))
  })

/** The files that `grep -l` or `rg -l` would name. */
const searched: TargetFinder = async (command, context) => {
  const search = searchOf(command)
  if (!search) return []
  const roots = search.files.length > 0 ? search.files : [{ value: '.', position: -1 }]
  const affects = (path: string): boolean => {
    const { text, isWhole } = textStart(path) ?? { text: '', isWhole: false }
    return !isWhole || linesFound(search, text).length > 0
  }
  const targets = await collect(context, roots, (root) => targetsOf(root, command, context))
  const isTrackedOnly =
    command.program === 'git' && !search.options.has('--untracked', '--no-index')
  const only = isTrackedOnly ? TRACKED : undefined
  return targets.map((target) => ({ ...target, affects, only }))
}

/** Follows a `grep` for plain text. Any other filter may let everything through. */
function narrowingBy(command: Command): (target: Target) => Target[] {
  const search = searchOf(command)
  const keep = (target: Target): Target[] => [target]
  if (!search || search.hasContext || search.patterns.length === 0) return keep
  if (!search.patterns.every((pattern) => PLAIN_PATTERN.test(pattern))) return keep
  const pattern = regExpOf(search)
  const passes = (path: string): boolean => pattern.test(path) !== search.isInverted
  return (target) => {
    if (!target.affects && !target.only) return passes(basename(target.path)) ? [target] : []
    const affects = (path: string): boolean =>
      passes(toPosix(relative(target.path, path))) && target.affects?.(path) !== false
    return [{ ...target, affects }]
  }
}

const listedByGit: TargetFinder = async (command, context) => {
  const options = parseOptions(command.args)
  const [verb, ...pathspecs] = options.operands.map(({ value }) => value)
  if (verb !== 'ls-files' && verb !== 'diff') return []
  const path = resolveParentLinks(`${cwdOf(command, context)}/`, context)
  const patterns = verb === 'diff' ? [] : pathspecs.map((pathspec) => wildcard(`${pathspec}*`))
  const affects = (file: string): boolean =>
    patterns.length === 0 || patterns.some((fits) => fits(toPosix(relative(path, file))))
  if (options.has('-i', '--ignored')) return [{ path, affects, only: ['ignored'] }]
  return [{ path, affects, only: options.has('-o', '--others') ? ['untracked'] : TRACKED }]
}

/** `rsync --delete` and `rclone sync` remove from the destination whatever the source lacks. */
export const mirroredOver: TargetFinder = async (command, context) => {
  const options = parseOptions(command.args, RSYNC_OPTIONS)
  const isRclone = command.program === 'rclone'
  const source = options.operands[isRclone ? 1 : 0]
  const destination = options.operands.at(isRclone ? 2 : -1)
  const deletes = isRclone
    ? options.operands[0]?.value === 'sync'
    : command.args.some((word) => /^--del(ete.*)?$/.test(word))
  if (!deletes || options.has('-n', '--dry-run', '--list-only') || !source || !destination) {
    return []
  }
  if (/^[^/]*:/.test(toPosix(destination.value))) return []
  const inner = isRclone || /(^|\/)\.?$/.test(source.value) ? '' : basename(source.value)
  const excluded = options
    .values('--exclude')
    .map(({ value }) => wildcard(value.replace(/^\/|\/$/g, '')))
  const from = pathFrom(cwdOf(command, context), source.value)
  const into = { ...destination, value: `${destination.value}/${inner}` }
  return (await targetsOf(into, command, context))
    .filter(({ path }) => statsOf(path))
    .map((target) => ({
      ...target,
      affects(path: string): boolean {
        const name = relative(target.path, path)
        const isExcluded = toPosix(name)
          .split('/')
          .some((part) => excluded.some((fits) => fits(part)))
        return !isExcluded && !statsOf(join(from, name))
      },
    }))
}
