import { basename, join } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isSamePath, pathFrom } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { operands, type TargetFinder } from './deletions.ts'
import { realPathOf, statsOf } from './disk.ts'
import { cwdOf, isMadeEarlier, shortlyBefore } from './earlier-commands.ts'
import { type Target, targetsOf } from './targets.ts'
import { collect, select } from './time-limit.ts'

const SILENT = ['', ':', 'true', 'false']

/** Overwriting a file counts as an ordinary edit, unless git ignores it and so cannot undo it. */
const REWRITTEN: Target['only'] = ['ignored']

function holdsSomething({ path }: Target): boolean {
  const stats = statsOf(path)
  return stats?.isFile() === true && stats.size > 0
}

/** The line has looked at the file or copied it first, as in `[ -f .env ] || cp sample .env`. */
function isCheckedEarlier({ path }: Target, command: Command, context: GuardContext): boolean {
  return shortlyBefore(command, context).some((earlier) => {
    if (!['test', '[', '[[', 'cp', 'mv'].includes(earlier.program)) return false
    return earlier.args.some(
      (word) => realPathOf(context, pathFrom(cwdOf(earlier, context), word)) === path,
    )
  })
}

function atRisk(targets: Target[], command: Command, context: GuardContext): Promise<Target[]> {
  return select(
    context,
    targets,
    (target) => holdsSomething(target) && !isCheckedEarlier(target, command, context),
  )
}

export const redirectedOver: TargetFinder = async (command, context) => {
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
    const readsItself = args.some((word) =>
      isSamePath(pathFrom(cwdOf(command, context), word), written),
    )
    return printsNothing || readsItself || restores ? { path } : { path, only: REWRITTEN }
  })
  return atRisk(targets, command, context)
}

export const truncated: TargetFinder = async (command, context) => {
  const spec = ['-s', '--size', '-r', '--reference']
  const grows = /^[+>]/.test(parseOptions(command.args, spec).value('-s', '--size') ?? '')
  return grows ? [] : select(context, await operands(spec)(command, context), holdsSomething)
}

export const teedOver: TargetFinder = async (command, context) => {
  if (parseOptions(command.args).has('-a', '--append')) return []
  const named = await operands()(command, context)
  const targets = named.map((target) => ({ ...target, only: REWRITTEN }))
  return atRisk(targets, command, context)
}

/** What `mv` or `cp` would replace. */
export const replaced: TargetFinder = async (command, context) => {
  const options = parseOptions(command.args, ['-t', '--target-directory', '-S', '--suffix'])
  if (options.has('-n', '--no-clobber', '-i', '--interactive', '-b', '--backup')) return []
  const sources = [...options.operands]
  const destination = options.values('-t', '--target-directory').at(-1) ?? sources.pop()
  const [into] = destination ? await targetsOf(destination, command, context) : []
  if (!into || into.ifEmpty) return []
  const real = canonical(into.path)
  const isFolder = statsOf(real)?.isDirectory()
  const moved = await collect(context, sources, (source) => targetsOf(source, command, context))
  const targets = await collect(context, moved, (source): Target[] => {
    const path = isFolder ? join(real, basename(source.path)) : into.path
    if (source.path === '/dev/null') return [{ path }]
    // Writing a draft and moving it into place is how a shell edits a file.
    if (isMadeEarlier(source.path, command, context)) return []
    return [command.program === 'mv' ? { path } : { path, only: REWRITTEN }]
  })
  return atRisk(targets, command, context)
}
