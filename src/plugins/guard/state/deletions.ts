import { basename, join, relative, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type OptionSpec, parseOptions } from '../../../shell/options.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import type { Scene } from '../rule.ts'
import { inlineScript } from '../rules/named-paths.ts'
import { smallText } from '../rules/secret-files.ts'
import { linesFound, searchOf } from '../rules/secret-search.ts'
import { findDeletes, readSearch } from './find.ts'
import { statsOf } from './kinds.ts'
import { cwdOf, feeding, readingFor } from './line.ts'
import { located, type Target, targetsOf } from './targets.ts'

export type Reader = (command: Command, scene: Scene) => Target[]

const LINE_FILTERS = ['grep', 'egrep', 'sort', 'uniq', 'head', 'tail', 'tr', 'tee']
const LISTS_MATCHING_FILES = /^-[a-zA-Z]*l[a-zA-Z]*$|^--files-with-matches$/
const RSYNC_OPTIONS = ['-e', '--rsh', '--exclude', '--include', '-f', '--filter', '--exclude-from']

/** A call that deletes a path spelt out in it, in Python, JavaScript, Ruby, Perl or PHP. */
const DELETING_CALL =
  /\b(?:rmtree|remove_tree|rm_rf?|remove_dir|os\.remove|unlink|(?:rm|rmdir|unlink|remove|rimraf)Sync|rm|File\.delete)(?:\s*\(\s*| )(?:[\w.]+\(\s*)?(['"`])([^'"`\n]+)\1/g

const DELETED_PATH_OBJECT = /\bPath\((['"])([^'"\n]+)\1\)\.unlink\(/g

/** A program that deletes its operands. */
export function operands(spec: OptionSpec = []): Reader {
  return (command, scene) => {
    const options = parseOptions(command.args, spec)
    if (options.has('--help', '--version')) return []
    const named = options.operands.flatMap((operand) => targetsOf(operand, command, scene))
    const takesOutput =
      command.via.includes('xargs') || command.args.some((word) => /^(\$\(.*\)|`.*`)$/s.test(word))
    const takesLine = command.args.some((word) => /^\$\{?\w+\}?$/.test(word))
    const taker = takesOutput ? command : takesLine && (readingFor(command, scene) ?? command)
    return taker ? [...named, ...listedFor(taker, scene)] : named
  }
}

export const removed: Reader = (command, scene) => {
  // What `find -exec` hands over is read from the find command.
  const targets = operands()(command, scene).filter(({ path }) => basename(path) !== '{}')
  if (parseOptions(command.args).has('-r', '-R', '--recursive')) return targets
  return targets.filter(({ path, takes, only }) => takes || only || !statsOf(path)?.isDirectory())
}

export const foundAndDeleted: Reader = (command, scene) =>
  findDeletes(command.args) ? found(command, scene) : []

const found: Reader = (command, scene) => {
  const { roots, isForLitter, reaches } = readSearch(command.args)
  return roots.flatMap((root) =>
    targetsOf(root, command, scene).map((target) => ({
      ...target,
      isLitter: isForLitter,
      takes: (path: string) => reaches(path, target.path, root.value),
    })),
  )
}

/** The paths that the commands feeding this one would print. */
const listedFor: Reader = (command, scene) =>
  feeding(command, scene).flatMap((source): Target[] => {
    const { program, args } = source
    if (program === 'find') return found(source, scene)
    if (program === 'git') return listedByGit(source, scene)
    if (program === 'echo' || program === 'printf') return operands()(source, scene)
    if (program === 'ls') {
      const named = operands()(source, scene)
      if (parseOptions(args).operands.length > 0) return named
      return targetsOf({ value: '*', position: 0 }, { ...source, globs: [0] }, scene)
    }
    if (args.some((word) => LISTS_MATCHING_FILES.test(word))) return searched(source, scene)
    if (!LINE_FILTERS.includes(program)) return []
    return listedFor(source, scene).flatMap((target) => narrowed(target, source))
  })

/** The files that `grep -l` or `rg -l` would name. */
const searched: Reader = (command, scene) => {
  const search = searchOf(command)
  if (!search) return []
  const roots = search.files.length > 0 ? search.files : [{ value: '.', position: -1 }]
  const takes = (path: string): boolean => linesFound(search, smallText(path) ?? '').length > 0
  return roots
    .flatMap((root) => targetsOf(root, command, scene))
    .map((target) => ({ ...target, takes }))
}

/** Follows a `grep` for plain text. Any other filter may let everything through. */
function narrowed(target: Target, { program, args }: Command): Target[] {
  const options = parseOptions(args)
  const pattern = options.operands[0]?.value ?? ''
  if (program !== 'grep' || !/^([\w./-]|\\\.)+\$?$/.test(pattern)) return [target]
  const passes = (path: string): boolean => new RegExp(pattern).test(path) !== options.has('-v')
  if (!target.takes && !target.only) return passes(basename(target.path)) ? [target] : []
  const takes = (path: string): boolean =>
    passes(relative(target.path, path)) && target.takes?.(path) !== false
  return [{ ...target, takes }]
}

const listedByGit: Reader = (command, scene) => {
  const options = parseOptions(command.args)
  const [verb, ...pathspecs] = options.operands.map(({ value }) => value)
  if (verb !== 'ls-files' && verb !== 'diff') return []
  const path = located(`${cwdOf(command, scene)}/`)
  const patterns = verb === 'diff' ? [] : pathspecs.map((pathspec) => wildcard(`${pathspec}*`))
  const takes = (file: string): boolean =>
    patterns.length === 0 || patterns.some((fits) => fits(relative(path, file)))
  if (options.has('-i', '--ignored')) return [{ path, takes, only: ['ignored'] }]
  return [
    { path, takes, only: options.has('-o', '--others') ? ['untracked'] : ['staged', 'unstaged'] },
  ]
}

/** `rsync --delete` removes from the destination whatever the source lacks. */
export const mirroredOver: Reader = (command, scene) => {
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
  const from = resolve(cwdOf(command, scene), source.value)
  return targetsOf({ ...destination, value: `${destination.value}/${inner}` }, command, scene)
    .filter(({ path }) => statsOf(path))
    .map((target) => ({
      ...target,
      takes(path: string): boolean {
        const name = relative(target.path, path)
        const isExcluded = name.split('/').some((part) => excluded.some((fits) => fits(part)))
        return !isExcluded && !statsOf(join(from, name))
      },
    }))
}

export const deletedByScript: Reader = (command, scene) => {
  const script = inlineScript(command) ?? ''
  const calls = [...script.matchAll(DELETING_CALL), ...script.matchAll(DELETED_PATH_OBJECT)]
  return calls.flatMap(([, , path = '']) => {
    const value = path.replace(/^~(?=\/|$)/, () => scene.userHome)
    return targetsOf({ value, position: -1 }, command, scene)
  })
}
