import { basename, join, relative, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type OptionSpec, parseOptions } from '../../../shell/options.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import type { GuardContext } from '../rule.ts'
import { inlineScript } from '../rules/named-paths.ts'
import { smallText } from '../rules/secret-files.ts'
import { linesFound, searchOf } from '../rules/secret-search.ts'
import { cwdOf, findReadCommand, upstreamCommands } from './earlier-commands.ts'
import { statsOf } from './file-kinds.ts'
import { findDeletes, parseFind } from './find.ts'
import { resolveParentLinks, type Target, targetsOf } from './targets.ts'

/** Finds the paths that a command would delete or overwrite. */
export type TargetFinder = (command: Command, context: GuardContext) => Target[]

const LINE_FILTERS = ['grep', 'egrep', 'sort', 'uniq', 'head', 'tail', 'tr', 'tee']
const LISTS_MATCHING_FILES = /^-[a-zA-Z]*l[a-zA-Z]*$|^--files-with-matches$/
const RSYNC_OPTIONS = ['-e', '--rsh', '--exclude', '--include', '-f', '--filter', '--exclude-from']

/** A call that deletes a path spelt out in it, in Python, JavaScript, Ruby, Perl or PHP. */
const DELETING_CALL =
  /\b(?:rmtree|remove_tree|rm_rf?|remove_dir|os\.remove|unlink|(?:rm|rmdir|unlink|remove|rimraf)Sync|rm|File\.delete)(?:\s*\(\s*| )(?:[\w.]+\(\s*)?(['"`])([^'"`\n]+)\1/g

const DELETED_PATH_OBJECT = /\bPath\((['"])([^'"\n]+)\1\)\.unlink\(/g

/** A program that deletes its operands. */
export function operands(spec: OptionSpec = []): TargetFinder {
  return (command, context) => {
    const options = parseOptions(command.args, spec)
    if (options.has('--help', '--version')) return []
    const named = options.operands.flatMap((operand) => targetsOf(operand, command, context))
    const takesOutput =
      command.via.includes('xargs') || command.args.some((word) => /^(\$\(.*\)|`.*`)$/s.test(word))
    const takesLine = command.args.some((word) => /^\$\{?\w+\}?$/.test(word))
    const taker = takesOutput
      ? command
      : takesLine && (findReadCommand(command, context) ?? command)
    return taker ? [...named, ...listedFor(taker, context)] : named
  }
}

export const removed: TargetFinder = (command, context) => {
  // The paths behind `{}` are found when the `find` command itself is checked.
  const targets = operands()(command, context).filter(({ path }) => basename(path) !== '{}')
  if (parseOptions(command.args).has('-r', '-R', '--recursive')) return targets
  return targets.filter(
    ({ path, affects, only }) => affects || only || !statsOf(path)?.isDirectory(),
  )
}

export const foundAndDeleted: TargetFinder = (command, context) =>
  findDeletes(command.args) ? found(command, context) : []

const found: TargetFinder = (command, context) => {
  const { roots, isForJunk, reaches } = parseFind(command.args)
  return roots.flatMap((root) =>
    targetsOf(root, command, context).map((target) => ({
      ...target,
      isJunk: isForJunk,
      affects: (path: string) => reaches(path, target.path, root.value),
    })),
  )
}

/** The paths that the commands feeding this one would print. */
const listedFor: TargetFinder = (command, context) =>
  upstreamCommands(command, context).flatMap((source): Target[] => {
    const { program, args } = source
    if (program === 'find') return found(source, context)
    if (program === 'git') return listedByGit(source, context)
    if (program === 'echo' || program === 'printf') return operands()(source, context)
    if (program === 'ls') {
      const named = operands()(source, context)
      if (parseOptions(args).operands.length > 0) return named
      return targetsOf({ value: '*', position: 0 }, { ...source, globs: [0] }, context)
    }
    if (args.some((word) => LISTS_MATCHING_FILES.test(word))) return searched(source, context)
    if (!LINE_FILTERS.includes(program)) return []
    return listedFor(source, context).flatMap((target) => narrowed(target, source))
  })

/** The files that `grep -l` or `rg -l` would name. */
const searched: TargetFinder = (command, context) => {
  const search = searchOf(command)
  if (!search) return []
  const roots = search.files.length > 0 ? search.files : [{ value: '.', position: -1 }]
  const affects = (path: string): boolean => linesFound(search, smallText(path) ?? '').length > 0
  return roots
    .flatMap((root) => targetsOf(root, command, context))
    .map((target) => ({ ...target, affects }))
}

/** Follows a `grep` for plain text. Any other filter may let everything through. */
function narrowed(target: Target, { program, args }: Command): Target[] {
  const options = parseOptions(args)
  const pattern = options.operands[0]?.value ?? ''
  if (program !== 'grep' || !/^([\w./-]|\\\.)+\$?$/.test(pattern)) return [target]
  const passes = (path: string): boolean => new RegExp(pattern).test(path) !== options.has('-v')
  if (!target.affects && !target.only) return passes(basename(target.path)) ? [target] : []
  const affects = (path: string): boolean =>
    passes(relative(target.path, path)) && target.affects?.(path) !== false
  return [{ ...target, affects }]
}

const listedByGit: TargetFinder = (command, context) => {
  const options = parseOptions(command.args)
  const [verb, ...pathspecs] = options.operands.map(({ value }) => value)
  if (verb !== 'ls-files' && verb !== 'diff') return []
  const path = resolveParentLinks(`${cwdOf(command, context)}/`)
  const patterns = verb === 'diff' ? [] : pathspecs.map((pathspec) => wildcard(`${pathspec}*`))
  const affects = (file: string): boolean =>
    patterns.length === 0 || patterns.some((fits) => fits(relative(path, file)))
  if (options.has('-i', '--ignored')) return [{ path, affects, only: ['ignored'] }]
  return [
    { path, affects, only: options.has('-o', '--others') ? ['untracked'] : ['staged', 'unstaged'] },
  ]
}

/** `rsync --delete` removes from the destination whatever the source lacks. */
export const mirroredOver: TargetFinder = (command, context) => {
  const options = parseOptions(command.args, RSYNC_OPTIONS)
  const [source] = options.operands
  const destination = options.operands.at(-1)
  const deletes = command.args.some((word) => /^--del(ete.*)?$/.test(word))
  if (!deletes || options.has('-n', '--dry-run') || !source || !destination) return []
  if (/^[^/]*:/.test(destination.value)) return []
  const inner = /(^|\/)\.?$/.test(source.value) ? '' : basename(source.value)
  const excluded = options
    .values('--exclude')
    .map(({ value }) => wildcard(value.replace(/^\/|\/$/g, '')))
  const from = resolve(cwdOf(command, context), source.value)
  return targetsOf({ ...destination, value: `${destination.value}/${inner}` }, command, context)
    .filter(({ path }) => statsOf(path))
    .map((target) => ({
      ...target,
      affects(path: string): boolean {
        const name = relative(target.path, path)
        const isExcluded = name.split('/').some((part) => excluded.some((fits) => fits(part)))
        return !isExcluded && !statsOf(join(from, name))
      },
    }))
}

export const deletedByScript: TargetFinder = (command, context) => {
  const script = inlineScript(command) ?? ''
  const calls = [...script.matchAll(DELETING_CALL), ...script.matchAll(DELETED_PATH_OBJECT)]
  return calls.flatMap(([, , path = '']) => {
    const value = path.replace(/^~(?=\/|$)/, () => context.userHome)
    return targetsOf({ value, position: -1 }, command, context)
  })
}
