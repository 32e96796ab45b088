import { basename, join } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isWithin, pathFrom } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { realPathOf, statsOf } from './disk.ts'
import { requiredBy, shortlyBefore, valuesOf } from './earlier-commands.ts'

/**
 * Tells the files that the line must have copied, moved or archived before this command runs. A copy
 * does not count if the command destroys it too, or another command removes it.
 */
export function savedByCopies(
  command: Command,
  context: GuardContext,
  isDestroyed: (copy: string) => boolean,
): (file: string) => boolean {
  const earlier = shortlyBefore(command, context).filter(({ program }) => COPIERS.includes(program))
  if (earlier.length === 0) return () => false
  const required = requiredBy(command, context)
  const removed = context.commands
    .filter(({ program }) => program === 'rm')
    .flatMap((each) => pathsOf(valuesOf(parseOptions(each.args)), each, context))
  const isKept = (copy: string): boolean =>
    !copy.startsWith('/dev/') && !isDestroyed(copy) && !removed.some((path) => isWithin(copy, path))
  const saved = earlier
    .filter((each) => required.has(each) && !each.isRemote && each.cwd !== undefined)
    .flatMap((each) => copiesBy(each, context))
    .filter(({ copy }) => isKept(copy))
  return (file) => saved.some(({ source }) => isWithin(file, source))
}

const COPIERS = ['cp', 'mv', 'tar']
/** With these a file may be left out, or the copy is only a link to it. */
const PARTIAL = '-n --no-clobber -u --update -s --symbolic-link -t -C --exclude -X'.split(' ')

function copiesBy(command: Command, context: GuardContext): { source: string; copy: string }[] {
  const { program, args } = command
  const options = parseOptions(args)
  if (options.has(...PARTIAL)) return []
  if (program === 'tar') {
    const [mode = '', ...rest] = args
    const [copy = '', ...sources] = pathsOf(rest, command, context)
    return /^-?[a-z]*c[a-z]*f$/.test(mode) ? sources.map((source) => ({ source, copy })) : []
  }
  const sources = pathsOf(valuesOf(options), command, context)
  const into = sources.pop() ?? ''
  const isFolder = statsOf(into)?.isDirectory()
  return sources.map((source) => ({ source, copy: isFolder ? join(into, basename(source)) : into }))
}

function pathsOf(words: readonly string[], { cwd }: Command, context: GuardContext): string[] {
  return words.map((word) => realPathOf(context, pathFrom(cwd ?? context.cwd, word)))
}
