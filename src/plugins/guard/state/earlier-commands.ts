import type { Command } from '../../../core/command.ts'
import { type OptionSpec, type Options, parseOptions } from '../../../shell/options.ts'
import { isWithin, pathFrom } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { branchOf } from './ask-git.ts'
import { realPathOf } from './disk.ts'
import { perCall } from './per-call.ts'
import { checkoutOfFolder } from './places.ts'

const MOST_EARLIER = 50

const WHOLE_VARIABLE = /\$(\w+)|\$\{(\w+)\}/g
const MAKERS = ['mkdir', 'touch', 'tee']
const COPIERS = ['cp', 'mv', 'ln', 'git']

export function valuesOf({ operands }: Options): string[] {
  return operands.map(({ value }) => value)
}

/** Where a command runs. If that is known only at run time, the session's folder is assumed. */
export function cwdOf(command: Command, context: GuardContext): string {
  return command.cwd ?? context.cwd
}

const indexOfLine = perCall(({ commands }) => {
  const positions = new Map<Command, number>()
  const runs = new Map<string, Command[]>()
  const feeders = new Map<number | undefined, Command[]>()
  for (const [position, command] of commands.entries()) {
    positions.set(command, position)
    append(runs, command.program, command)
    if (command.into !== undefined && command.into > position) {
      append(feeders, command.into, command)
    }
  }
  return { positionOf: (command: Command) => positions.get(command) ?? 0, runs, feeders }
})

function append<Key>(groups: Map<Key, Command[]>, key: Key, command: Command): void {
  const group = groups.get(key) ?? []
  groups.set(key, group)
  group.push(command)
}

/**
 * The last few commands, so that a long script takes linear time. Only for finding a reason to let
 * a command pass: a reason to stop it must be found however far back it is.
 */
export function shortlyBefore(command: Command, context: GuardContext): Command[] {
  const position = indexOfLine(context).positionOf(command)
  return context.commands.slice(Math.max(0, position - MOST_EARLIER), position)
}

export function runsOf(program: string, context: GuardContext): readonly Command[] {
  return indexOfLine(context).runs.get(program) ?? []
}

export function earlierRunsOf(program: string, command: Command, context: GuardContext): Command[] {
  return runsOf(program, context).filter((run) => isEarlier(run, command, context))
}

/** The `find` that hands this command its files, by `-exec` or through `xargs`. */
export function findFeeder(command: Command, context: GuardContext): Command | undefined {
  const isFed = command.via.some((wrapper) => /^(?:find|xargs)\b/.test(wrapper))
  return isFed ? earlierRunsOf('find', command, context).at(-1) : undefined
}

export function isEarlier(one: Command, other: Command, context: GuardContext): boolean {
  const { positionOf } = indexOfLine(context)
  return positionOf(one) < positionOf(other)
}

/** The commands whose output this one takes, by a pipe or a substitution. */
export function upstreamCommands(command: Command, context: GuardContext): Command[] {
  const { positionOf, feeders } = indexOfLine(context)
  return [...(feeders.get(positionOf(command)) ?? [])]
}

/** The `read` whose line this command is given, as in `while read -r line; do echo "$line"`. */
export function findReadCommand(command: Command, context: GuardContext): Command | undefined {
  const names = command.unknown.flatMap((at) =>
    Array.from(command.args[at]?.matchAll(WHOLE_VARIABLE) ?? [], ([, bare, name]) => bare ?? name),
  )
  if (names.length === 0) return undefined
  return earlierRunsOf('read', command, context).findLast(({ args }) => names.includes(args.at(-1)))
}

/** Whether an earlier command makes this path, or a folder around it. */
export function isMadeEarlier(path: string, command: Command, context: GuardContext): boolean {
  return shortlyBefore(command, context).some((earlier) =>
    pathsMadeBy(context, earlier).some((made) => isWithin(path, made)),
  )
}

const pathsMadeBy = perCall((context, command: Command) => {
  const words = valuesOf(parseOptions(command.args))
  const made = [
    ...command.writes,
    ...(MAKERS.includes(command.program) ? words : []),
    ...(COPIERS.includes(command.program) ? words.slice(1).slice(-1) : []),
  ]
  return made.map((word) => realPathOf(context, pathFrom(cwdOf(command, context), word)))
})

export interface GitStep {
  verb: string
  options: Options
  words: string[]
}

export interface EarlierStep extends GitStep {
  /** Its operands, taken as paths. */
  paths: ReadonlySet<string>
  /** The later command runs only if this one succeeds, as after `&&` or under `set -e`. */
  hasSucceeded: boolean
  /** Its output goes to a file. */
  isWritten: boolean
}

const STEP_OPTIONS: OptionSpec = ['-m', '--message', '-F', '-b', '-B', '-c', '-C']

/** What git has been told to do in this checkout earlier on the line. */
export function gitStepsBefore(
  command: Command,
  context: GuardContext,
  top: string,
): EarlierStep[] {
  const steps = earlierRunsOf('git', command, context)
    .filter((step) => !step.isRemote && checkoutOfFolder(context, cwdOf(step, context)) === top)
    .filter((step) => !doesNothing(stepOf(context, step).options))
  const succeeded = steps.length > 0 ? requiredBy(command, context) : undefined
  return steps.map((step) => ({
    ...stepOf(context, step),
    paths: pathsOf(context, step),
    hasSucceeded: !!succeeded?.has(step),
    isWritten: step.output === 'file' && !step.writes.includes('/dev/null'),
  }))
}

export function doesNothing(options: Options): boolean {
  return options.has('-h', '--help', '--dry-run')
}

const stepOf = perCall((_, { args: [verb = '', ...rest] }: Command): GitStep => {
  const options = parseOptions(rest, STEP_OPTIONS)
  return { verb, options, words: valuesOf(options) }
})

const pathsOf = perCall((context, step: Command) => {
  const cwd = realPathOf(context, cwdOf(step, context))
  return new Set(stepOf(context, step).words.map((word) => pathFrom(cwd, word)))
})

/** The commands that must all succeed for this one to run. */
export function requiredBy(command: Command, { commands }: GuardContext): Set<Command> {
  const required = new Set<Command>()
  for (let next = commands[command.after ?? -1]; next; next = commands[next.after ?? -1]) {
    required.add(next)
  }
  return required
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
