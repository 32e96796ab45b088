import type { Command } from '../../../core/command.ts'
import { type OptionSpec, parseOptions } from '../../../shell/options.ts'
import { checkoutOf } from '../../../system/project.ts'
import type { Loss, Rule, Scene } from '../rule.ts'
import { orUnanswered } from './ask-git.ts'
import { statsOf } from './kinds.ts'
import { cwdOf, type GitStep, gitStepsBefore, valuesOf } from './line.ts'

/** One git command, read, with the checkout that it runs in. */
export interface GitCall extends GitStep {
  command: Command
  scene: Scene
  cwd: string
  top: string
  before: GitStep[]
  /** Some operands come from `xargs` or are known only at run time, so they could be anything. */
  isOpenEnded: boolean
}

export interface GitRule extends Pick<Rule, 'id' | 'instead'> {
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

export function gitRule({ id, instead, verbs }: GitRule): Rule {
  const looks = new Map(Object.entries(verbs))
  return {
    id,
    instead,
    programs: ['git'],
    command(command, scene) {
      const look = looks.get(command.args[0] ?? '')
      const call = look && callOf(command, scene)
      return call && orUnanswered(() => look(call))
    },
  }
}

function callOf(command: Command, scene: Scene): GitCall | undefined {
  const [verb = '', ...rest] = command.args
  const options = parseOptions(rest, VALUE_OPTIONS[verb])
  if (options.has('-h', '--help', '--dry-run')) return undefined
  const cwd = cwdOf(command, scene)
  const top = checkoutOf(cwd)
  // A push reaches the same remote from anywhere; the rest needs a checkout on this machine.
  if (verb !== 'push' && (command.isRemote || !top || !statsOf(cwd))) return undefined
  const hasUnknown = options.operands.some(({ position }) => command.unknown.includes(position + 1))
  return {
    verb,
    options,
    words: valuesOf(options),
    command,
    scene,
    cwd,
    top: top ?? cwd,
    before: gitStepsBefore(command, scene, top ?? cwd),
    isOpenEnded: hasUnknown || command.via.includes('xargs'),
  }
}
