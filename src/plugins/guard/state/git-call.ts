import type { Command } from '../../../core/command.ts'
import { type OptionSpec, parseOptions } from '../../../shell/options.ts'
import type { Loss } from '../loss.ts'
import type { GuardContext, Rule, RuleInfo } from '../rule.ts'
import { statsOf } from './disk.ts'
import {
  cwdOf,
  doesNothing,
  type EarlierStep,
  type GitStep,
  gitStepsBefore,
  valuesOf,
} from './earlier-commands.ts'
import { checkoutOfFolder } from './places.ts'

/** One parsed git command, with the checkout that it runs in. */
export interface GitCall extends GitStep {
  command: Command
  context: GuardContext
  cwd: string
  /** The root of the checkout, as `git rev-parse --show-toplevel` gives it. */
  top: string
  /** The git commands that come earlier on the same line. */
  before: EarlierStep[]
  /** Some operands come from `xargs` or are known only at run time, so they could be anything. */
  hasUnknownOperands: boolean
}

export interface GitRule extends RuleInfo {
  verbs: Record<string, (call: GitCall) => Loss | Promise<Loss>>
}

const VALUE_OPTIONS: Record<string, OptionSpec> = {
  checkout: ['-b', '-B', '--orphan'],
  switch: ['-c', '-C', '--create', '--force-create', '--orphan'],
  restore: ['-s', '--source'],
  clean: ['-e', '--exclude'],
  push: ['-o', '--push-option', '--repo', '--receive-pack', '--exec'],
  'update-ref': ['-m'],
}

export function gitRule({ verbs, ...info }: GitRule): Rule {
  const checks = new Map(Object.entries(verbs))
  return {
    ...info,
    programs: ['git'],
    command(command, context) {
      const check = checks.get(command.args[0] ?? '')
      const call = check && callOf(command, context)
      return call && check(call)
    },
    watches: ({ args, unknown }) => checks.has(args[0] ?? '') || unknown.includes(0),
  }
}

function callOf(command: Command, context: GuardContext): GitCall | undefined {
  const [verb = '', ...rest] = command.args
  const options = parseOptions(rest, VALUE_OPTIONS[verb])
  if (doesNothing(options)) return undefined
  const cwd = cwdOf(command, context)
  const top = checkoutOfFolder(context, cwd)
  // A push reaches the same remote from anywhere; the rest needs a checkout on this machine.
  if (verb !== 'push' && (command.isRemote || !top || !statsOf(cwd))) return undefined
  const hasUnknown = options.operands.some(({ position }) => command.unknown.includes(position + 1))
  return {
    verb,
    options,
    words: valuesOf(options),
    command,
    context,
    cwd,
    top: top ?? cwd,
    before: gitStepsBefore(command, context, top ?? cwd),
    hasUnknownOperands: hasUnknown || command.via.includes('xargs'),
  }
}
