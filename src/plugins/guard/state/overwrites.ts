import { basename, join, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { operands, type TargetFinder } from './deletions.ts'
import { cwdOf, earlierThan, isMadeEarlier } from './earlier-commands.ts'
import { statsOf } from './file-kinds.ts'
import { type Target, targetsOf } from './targets.ts'

const SILENT = ['', ':', 'true', 'false']

/** Overwriting a file counts as an ordinary edit, unless git ignores it and so cannot undo it. */
const REWRITTEN: Target['only'] = ['ignored']

function holdsSomething({ path }: Target): boolean {
  const stats = statsOf(path)
  return stats?.isFile() === true && stats.size > 0
}

/** The line has looked at the file or copied it first, as in `[ -f .env ] || cp sample .env`. */
function isCheckedEarlier({ path }: Target, command: Command, context: GuardContext): boolean {
  return earlierThan(command, context).some((earlier) => {
    if (!['test', '[', '[[', 'cp', 'mv'].includes(earlier.program)) return false
    return earlier.args.some((word) => canonical(resolve(cwdOf(earlier, context), word)) === path)
  })
}

function atRisk(targets: Target[], command: Command, context: GuardContext): Target[] {
  return targets.filter(
    (target) => holdsSomething(target) && !isCheckedEarlier(target, command, context),
  )
}

export const redirectedOver: TargetFinder = (command, context) => {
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
    const readsItself = args.some((word) => resolve(cwdOf(command, context), word) === written)
    return printsNothing || readsItself || restores ? { path } : { path, only: REWRITTEN }
  })
  return atRisk(targets, command, context)
}

export const truncated: TargetFinder = (command, context) => {
  const spec = ['-s', '--size', '-r', '--reference']
  const grows = /^[+>]/.test(parseOptions(command.args, spec).value('-s', '--size') ?? '')
  return grows ? [] : operands(spec)(command, context).filter(holdsSomething)
}

export const teedOver: TargetFinder = (command, context) => {
  if (parseOptions(command.args).has('-a', '--append')) return []
  const targets = operands()(command, context).map((target) => ({ ...target, only: REWRITTEN }))
  return atRisk(targets, command, context)
}

/** What `mv` or `cp` would replace. */
export const replaced: TargetFinder = (command, context) => {
  const options = parseOptions(command.args, ['-t', '--target-directory', '-S', '--suffix'])
  if (options.has('-n', '--no-clobber', '-i', '--interactive', '-b', '--backup')) return []
  const sources = [...options.operands]
  const destination = options.values('-t', '--target-directory').at(-1) ?? sources.pop()
  const [into] = destination ? targetsOf(destination, command, context) : []
  if (!into || into.ifEmpty) return []
  const isFolder = statsOf(canonical(into.path))?.isDirectory()
  const targets = sources
    .flatMap((source) => targetsOf(source, command, context))
    .flatMap((source): Target[] => {
      const path = isFolder ? join(canonical(into.path), basename(source.path)) : into.path
      if (source.path === '/dev/null') return [{ path }]
      // Writing a draft and moving it into place is how a shell edits a file.
      if (isMadeEarlier(source.path, command, context)) return []
      return [command.program === 'mv' ? { path } : { path, only: REWRITTEN }]
    })
  return atRisk(targets, command, context)
}
