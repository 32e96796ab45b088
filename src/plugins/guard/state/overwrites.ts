import { basename, join, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { canonical } from '../../../system/project.ts'
import type { Scene } from '../rule.ts'
import { operands, type Reader } from './deletions.ts'
import { statsOf } from './kinds.ts'
import { cwdOf, earlierThan, isMadeEarlier } from './line.ts'
import { type Target, targetsOf } from './targets.ts'

const SILENT = ['', ':', 'true', 'false']

/** Giving a project's file new content is editing it, unless git is not there to show the edit. */
const REWRITTEN: Target['only'] = ['ignored']

function holdsSomething({ path }: Target): boolean {
  const stats = statsOf(path)
  return stats?.isFile() === true && stats.size > 0
}

/** The line has looked at the file or copied it first, as in `[ -f .env ] || cp sample .env`. */
function isSeenTo({ path }: Target, command: Command, scene: Scene): boolean {
  return earlierThan(command, scene).some((earlier) => {
    if (!['test', '[', '[[', 'cp', 'mv'].includes(earlier.program)) return false
    return earlier.args.some((word) => canonical(resolve(cwdOf(earlier, scene), word)) === path)
  })
}

function atRisk(targets: Target[], command: Command, scene: Scene): Target[] {
  return targets.filter((target) => holdsSomething(target) && !isSeenTo(target, command, scene))
}

export const redirectedOver: Reader = (command, scene) => {
  const { program, args, truncates } = command
  if (truncates.length === 0) return []
  const printsNothing =
    SILENT.includes(program) ||
    (['echo', 'printf', 'cat'].includes(program) &&
      command.input === undefined &&
      args.every((word) => ['', '-n', '/dev/null'].includes(word)))
  const restores = program === 'git' && ['show', 'cat-file'].includes(args[0] ?? '')
  const targets = truncates.map((written) => {
    const path = canonical(written)
    // The shell empties the file before the program can read it.
    const readsItself = args.some((word) => resolve(cwdOf(command, scene), word) === written)
    return printsNothing || readsItself || restores ? { path } : { path, only: REWRITTEN }
  })
  return atRisk(targets, command, scene)
}

export const truncated: Reader = (command, scene) => {
  const spec = ['-s', '--size', '-r', '--reference']
  const grows = /^[+>]/.test(parseOptions(command.args, spec).value('-s', '--size') ?? '')
  return grows ? [] : operands(spec)(command, scene).filter(holdsSomething)
}

export const teedOver: Reader = (command, scene) => {
  if (parseOptions(command.args).has('-a', '--append')) return []
  const targets = operands()(command, scene).map((target) => ({ ...target, only: REWRITTEN }))
  return atRisk(targets, command, scene)
}

/** What `mv` or `cp` would replace. */
export const replaced: Reader = (command, scene) => {
  const options = parseOptions(command.args, ['-t', '--target-directory', '-S', '--suffix'])
  if (options.has('-n', '--no-clobber', '-i', '--interactive', '-b', '--backup')) return []
  const sources = [...options.operands]
  const destination = options.values('-t', '--target-directory').at(-1) ?? sources.pop()
  const [into] = destination ? targetsOf(destination, command, scene) : []
  if (!into || into.ifEmpty) return []
  const isFolder = statsOf(canonical(into.path))?.isDirectory()
  const targets = sources
    .flatMap((source) => targetsOf(source, command, scene))
    .flatMap((source): Target[] => {
      const path = isFolder ? join(canonical(into.path), basename(source.path)) : into.path
      if (source.path === '/dev/null') return [{ path }]
      // Writing a draft and moving it into place is how a shell edits a file.
      if (isMadeEarlier(source.path, command, scene)) return []
      return [command.program === 'mv' ? { path } : { path, only: REWRITTEN }]
    })
  return atRisk(targets, command, scene)
}
