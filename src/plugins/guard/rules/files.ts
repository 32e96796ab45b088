import type { Command } from '../../../core/command.ts'
import type { Rule, Scene } from '../rule.ts'
import { orUnanswered } from '../state/ask-git.ts'
import {
  deletedByScript,
  foundAndDeleted,
  mirroredOver,
  operands,
  type Reader,
  removed,
} from '../state/deletions.ts'
import {
  type Look,
  outsideProject,
  type Placed,
  repositoryHistory,
  uncommittedWork,
} from '../state/losses.ts'
import { redirectedOver, replaced, teedOver, truncated } from '../state/overwrites.ts'
import { zoneOf } from '../state/places.ts'
import { located, type Target } from '../state/targets.ts'

/** How to tell what each program would destroy. A redirection can follow any program. */
const READERS = new Map<string, Reader>([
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
    look: outsideProject,
  }),
  fileRule({
    id: 'files.history',
    instead: 'Push the commits first, or move the folder aside so that it can be put back.',
    look: repositoryHistory,
  }),
  fileRule({
    id: 'files.uncommitted',
    instead: 'Commit or stash those files, move them aside, or name only the ones that should go.',
    look: uncommittedWork,
  }),
]

/** The three rules share one reading of a command. */
const readings = new WeakMap<Command, { scene: Scene; targets: Placed[] }>()

function fileRule({ id, instead, look }: Pick<Rule, 'id' | 'instead'> & { look: Look }): Rule {
  return {
    id,
    instead,
    programs: 'all',
    command(command, scene) {
      const isCandidate = READERS.has(command.program) || command.truncates.length > 0
      const targets = isCandidate ? destroyedBy(command, scene) : []
      return targets.length > 0 ? orUnanswered(() => look(targets, scene, command)) : undefined
    },
    tool(scene) {
      if (scene.tool.kind !== 'delete') return undefined
      const targets = scene.tool.paths.map((path) => ({ path: located(path) }))
      return orUnanswered(() => look(placed(targets, scene), scene))
    },
  }
}

function destroyedBy(command: Command, scene: Scene): Placed[] {
  const known = readings.get(command)
  if (known?.scene === scene) return known.targets
  const read = command.isRemote ? undefined : READERS.get(command.program)
  const targets = placed(
    [...(read?.(command, scene) ?? []), ...redirectedOver(command, scene)],
    scene,
  )
  readings.set(command, { scene, targets })
  return targets
}

function placed(targets: readonly Target[], scene: Scene): Placed[] {
  return targets.map((target) => ({ ...target, zone: zoneOf(target.path, scene) }))
}
