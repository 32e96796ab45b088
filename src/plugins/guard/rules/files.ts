import type { Command } from '../../../core/command.ts'
import type { GuardContext, Rule } from '../rule.ts'
import { stopIfGitFails } from '../state/ask-git.ts'
import {
  deletedByScript,
  foundAndDeleted,
  mirroredOver,
  operands,
  removed,
  type TargetFinder,
} from '../state/deletions.ts'
import {
  outsideProject,
  repositoryHistory,
  type TargetCheck,
  uncommittedWork,
  type ZonedTarget,
} from '../state/losses.ts'
import { redirectedOver, replaced, teedOver, truncated } from '../state/overwrites.ts'
import { zoneOf } from '../state/places.ts'
import { resolveParentLinks, type Target } from '../state/targets.ts'

/** How to tell what each program would destroy. A redirection can follow any program. */
const TARGET_FINDERS = new Map<string, TargetFinder>([
  ['rm', removed],
  ['unlink', operands()],
  ['rimraf', operands()],
  ['del-cli', operands()],
  ['shred', operands(['-n', '--iterations', '-s', '--size'])],
  ['find', foundAndDeleted],
  ['rsync', mirroredOver],
  ['truncate', truncated],
  ['tee', teedOver],
  ['mv', replaced],
  ['cp', replaced],
  ['python', deletedByScript],
  ['python3', deletedByScript],
  ['node', deletedByScript],
  ['bun', deletedByScript],
  ['ruby', deletedByScript],
  ['perl', deletedByScript],
  ['php', deletedByScript],
])

export const FILES: Rule[] = [
  fileRule({
    id: 'files.outside',
    instead: 'Keep to paths inside the project or a temporary folder, or leave this to the user.',
    check: outsideProject,
  }),
  fileRule({
    id: 'files.history',
    instead: 'Push the commits first, or move the folder aside so that it can be put back.',
    check: repositoryHistory,
  }),
  fileRule({
    id: 'files.uncommitted',
    instead: 'Commit or stash those files, move them aside, or name only the ones that should go.',
    check: uncommittedWork,
  }),
]

/** The three rules share the targets found for a command. */
const targetCache = new WeakMap<Command, { context: GuardContext; targets: ZonedTarget[] }>()

function fileRule({
  id,
  instead,
  check,
}: Pick<Rule, 'id' | 'instead'> & { check: TargetCheck }): Rule {
  return {
    id,
    instead,
    programs: 'all',
    command(command, context) {
      const isCandidate = TARGET_FINDERS.has(command.program) || command.truncates.length > 0
      const targets = isCandidate ? destroyedBy(command, context) : []
      return targets.length > 0 ? stopIfGitFails(() => check(targets, context, command)) : undefined
    },
    tool(context) {
      if (context.tool.kind !== 'delete') return undefined
      const targets = context.tool.paths.map((path) => ({ path: resolveParentLinks(path) }))
      return stopIfGitFails(() => check(withZones(targets, context), context))
    },
  }
}

function destroyedBy(command: Command, context: GuardContext): ZonedTarget[] {
  const known = targetCache.get(command)
  if (known?.context === context) return known.targets
  const findTargets = command.isRemote ? undefined : TARGET_FINDERS.get(command.program)
  const targets = withZones(
    [...(findTargets?.(command, context) ?? []), ...redirectedOver(command, context)],
    context,
  )
  targetCache.set(command, { context, targets })
  return targets
}

function withZones(targets: readonly Target[], context: GuardContext): ZonedTarget[] {
  return targets.map((target) => ({ ...target, zone: zoneOf(target.path, context) }))
}
