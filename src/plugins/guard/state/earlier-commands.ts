import { resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type OptionSpec, type Options, parseOptions } from '../../../shell/options.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { branchOf } from './ask-git.ts'
import type { FileStatus } from './status.ts'

/** How many earlier commands are looked at, so that a long script takes linear time. */
const MOST_EARLIER = 50

const WHOLE_VARIABLE = /\$(\w+)|\$\{(\w+)\}/g
const MAKERS = ['mkdir', 'touch', 'tee']
const COPIERS = ['cp', 'mv', 'ln', 'git']
const TRACKED: FileStatus[] = ['staged', 'unstaged']

export function valuesOf({ operands }: Options): string[] {
  return operands.map(({ value }) => value)
}

/** Where a command runs. If that is known only at run time, the session's folder is assumed. */
export function cwdOf(command: Command, context: GuardContext): string {
  return command.cwd ?? context.cwd
}

export function earlierThan(command: Command, { commands }: GuardContext): Command[] {
  const position = Math.max(0, commands.indexOf(command))
  return commands.slice(Math.max(0, position - MOST_EARLIER), position)
}

/** The commands whose output this one takes, by a pipe or a substitution. */
export function upstreamCommands(command: Command, context: GuardContext): Command[] {
  const position = context.commands.indexOf(command)
  return earlierThan(command, context).filter(({ into }) => into === position)
}

/** The `read` whose line this command is given, as in `while read -r line; do echo "$line"`. */
export function findReadCommand(command: Command, context: GuardContext): Command | undefined {
  const names = command.unknown.flatMap((at) =>
    Array.from(command.args[at]?.matchAll(WHOLE_VARIABLE) ?? [], ([, bare, name]) => bare ?? name),
  )
  if (names.length === 0) return undefined
  return earlierThan(command, context).findLast(
    ({ program, args }) => program === 'read' && names.includes(args.at(-1)),
  )
}

/** Whether an earlier command makes this path, or a folder around it. */
export function isMadeEarlier(path: string, command: Command, context: GuardContext): boolean {
  return earlierThan(command, context).some((earlier) => {
    const words = valuesOf(parseOptions(earlier.args))
    const made = [
      ...earlier.writes,
      ...(MAKERS.includes(earlier.program) ? words : []),
      ...(COPIERS.includes(earlier.program) ? words.slice(1).slice(-1) : []),
    ]
    return made.some((word) => isWithin(path, canonical(resolve(cwdOf(earlier, context), word))))
  })
}

export interface GitStep {
  verb: string
  options: Options
  words: string[]
}

const STEP_OPTIONS: OptionSpec = ['-m', '--message', '-F', '-b', '-B', '-c', '-C']

/** What git has been told to do in this checkout earlier on the line. */
export function gitStepsBefore(command: Command, context: GuardContext, top: string): GitStep[] {
  return earlierThan(command, context)
    .filter((earlier) => earlier.program === 'git' && checkoutOf(cwdOf(earlier, context)) === top)
    .map(({ args: [verb = '', ...rest] }) => {
      const options = parseOptions(rest, STEP_OPTIONS)
      return { verb, options, words: valuesOf(options) }
    })
}

export function isStashing({ verb, words: [action = 'push'] }: GitStep): boolean {
  return verb === 'stash' && ['push', 'save'].includes(action)
}

export function isUnstashing({ verb, words: [action = ''] }: GitStep): boolean {
  return verb === 'stash' && ['pop', 'apply'].includes(action)
}

/** The kinds of change that these steps put in a stash or a commit. */
export function savedBy(steps: readonly GitStep[]): Set<FileStatus> {
  let saved: FileStatus[] = []
  const added: FileStatus[] = ['staged']
  for (const step of steps) {
    const { verb, options, words } = step
    if (isUnstashing(step)) saved = []
    if (isStashing(step) && (words.length < 2 || words[0] === 'save')) {
      saved.push(...(options.has('--staged', '-S', '-p', '--patch') ? [] : TRACKED))
      if (options.has('-u', '--include-untracked', '-a', '--all')) saved.push('untracked')
      if (options.has('-a', '--all')) saved.push('ignored')
    }
    if (verb === 'add' && (words.length === 0 || words.includes('.'))) {
      added.push('unstaged')
      if (!options.has('-u', '--update')) added.push('untracked')
    }
    if (verb === 'commit' && words.length === 0) {
      saved.push(...added, ...(options.has('-a', '--all') ? TRACKED : []))
    }
  }
  return new Set(saved)
}

/** The branch that is checked out once these steps have run. */
export async function branchAfter(
  steps: readonly GitStep[],
  context: GuardContext,
  top: string,
): Promise<string | undefined> {
  const switches = steps.flatMap(({ verb, options, words }) => {
    if (verb !== 'checkout' && verb !== 'switch') return []
    const isBranch =
      words.length === 1 && options.separator === undefined && !/^[.-]/.test(words[0] ?? '')
    return options.value('-b', '-B', '-c', '-C') ?? (isBranch ? words : [])
  })
  return switches.at(-1) ?? branchOf(context, top)
}
