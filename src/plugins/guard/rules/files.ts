import type { Command } from '../../../core/command.ts'
import type { GuardContext, Rule } from '../rule.ts'
import {
  deletedByScript,
  foundAndDeleted,
  mirroredOver,
  operands,
  removed,
  type TargetFinder,
} from '../state/deletions.ts'
import { resolveParentLinks } from '../state/disk.ts'
import { findDeletes } from '../state/find.ts'
import {
  outsideProject,
  repositoryHistory,
  type TargetCheck,
  uncommittedWork,
  type ZonedTarget,
} from '../state/losses.ts'
import { redirectedOver, replaced, teedOver, truncated } from '../state/overwrites.ts'
import { perCall } from '../state/per-call.ts'
import { zoneOf } from '../state/places.ts'
import type { Target } from '../state/targets.ts'
import { collect } from '../state/time-limit.ts'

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
      if (!isCandidate) return undefined
      return destroyedBy(context, command).then((targets) => check(targets, context, command))
    },
    watches({ program, args, isRemote, truncates }) {
      if (truncates.some((path) => !path.startsWith('/dev/'))) return true
      const finder = isRemote ? undefined : TARGET_FINDERS.get(program)
      return program === 'find' ? findDeletes(args) : !!finder && finder !== deletedByScript
    },
    async tool(context) {
      const { kind, paths } = context.tool
      if (kind !== 'delete') return undefined
      const targets = paths.map((path) => ({ path: resolveParentLinks(path, context) }))
      return check(await withZones(targets, context), context)
    },
  }
}

/** The three rules share the targets found for a command. */
const destroyedBy = perCall(async (context, command: Command) => {
  const findTargets = command.isRemote ? undefined : TARGET_FINDERS.get(command.program)
  const named = (await findTargets?.(command, context)) ?? []
  return withZones([...named, ...(await redirectedOver(command, context))], context)
})

function withZones(targets: readonly Target[], context: GuardContext): Promise<ZonedTarget[]> {
  return collect(context, targets, (target) => [{ ...target, zone: zoneOf(target.path, context) }])
}
