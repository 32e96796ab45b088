import type { Command } from '../../../core/command.ts'
import type { GuardContext, Rule, RuleInfo } from '../rule.ts'
import {
  foundAndDeleted,
  globbedAndDeleted,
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
import { isScaffolder, scaffoldedOver } from '../state/scaffolders.ts'
import type { Target } from '../state/targets.ts'
import { collect } from '../state/time-limit.ts'

/** How to tell what each program would destroy. A redirection can follow any program. */
const TARGET_FINDERS = new Map<string, TargetFinder>([
  ['rm', removed],
  ['unlink', operands()],
  ['rimraf', globbedAndDeleted],
  ['del-cli', globbedAndDeleted],
  ['shred', operands(['-n', '--iterations', '-s', '--size'])],
  ['find', foundAndDeleted],
  ['rsync', mirroredOver],
  ['rclone', mirroredOver],
  ['truncate', truncated],
  ['tee', teedOver],
  ['mv', replaced],
  ['cp', replaced],
])

export const FILES: Rule[] = [
  fileRule({
    id: 'files.outside',
    description: 'Deleting or overwriting files outside the project, or the project itself',
    instead: 'Keep to paths inside the project or a temporary folder, or leave this to the user.',
    examples: {
      stop: `
        rm -rf ~/Documents
        rm -rf "$OUT"/*`,
      pass: `
        rm -f ~/never-made.lock
        rsync --list-only --delete src/ ~/Documents/
        rm -rf ~/.cache/pip ~/.gradle/caches
        mkdir ~/try && rm -rf ~/try
        rm -rf "\${OUT:?}"/*
        d=$(mktemp -d); rm -rf "$d"/*
        find ~ -name .DS_Store -delete
        docker exec web rm -rf /app/cache`,
    },
    check: outsideProject,
  }),
  fileRule({
    id: 'files.history',
    description: "Deleting a repository's history",
    instead: 'Push the commits first, or move the folder aside so that it can be put back.',
    examples: {
      stop: `
        rm -rf .git
        rm -rf .git/objects`,
      pass: `
        rm .git/index.lock
        rm -rf .git/some-tool`,
    },
    check: repositoryHistory,
  }),
  fileRule({
    id: 'files.uncommitted',
    description: 'Deleting or replacing uncommitted work or ignored data',
    instead: 'Commit or stash those files, move them aside, or name only the ones that should go.',
    examples: {
      stop: `
        rm -rf src
        rm .env
        rclone sync store:app src
        npm create vite@latest . -- --overwrite
        cp src/db.ts src/db.old && rm -rf src`,
      pass: `
        find . -type d -empty -delete
        find . -path ./src -prune -o -name "*.ts" -exec rm {} +
        echo "export {}" > src/app.ts
        sed s/a/b/ src/app.ts > draft && mv draft src/app.ts
        npm test > /dev/null
        rm -rf dist node_modules
        npm create vite@latest web -- --overwrite
        tar czf /tmp/src.tgz src && rm -rf src`,
    },
    check: uncommittedWork,
  }),
]

function fileRule({ check, ...info }: RuleInfo & { check: TargetCheck }): Rule {
  return {
    ...info,
    programs: 'all',
    command(command, context) {
      const isCandidate = finderOf(command) !== undefined || command.truncates.length > 0
      if (!isCandidate) return undefined
      return destroyedBy(context, command).then((targets) => check(targets, context, command))
    },
    watches({ program, args, isRemote, truncates }) {
      if (truncates.some((path) => !path.startsWith('/dev/'))) return true
      const finder = isRemote ? undefined : TARGET_FINDERS.get(program)
      return program === 'find' ? findDeletes(args) : finder !== undefined
    },
    async tool(context) {
      const { kind, paths } = context.tool
      if (kind !== 'delete') return undefined
      const targets = paths.map((path) => ({ path: resolveParentLinks(path, context) }))
      return check(await withZones(targets, context), context)
    },
  }
}

function finderOf(command: Command): TargetFinder | undefined {
  return TARGET_FINDERS.get(command.program) ?? (isScaffolder(command) ? scaffoldedOver : undefined)
}

/** The three rules share the targets found for a command. */
const destroyedBy = perCall(async (context, command: Command) => {
  const findTargets = command.isRemote ? undefined : finderOf(command)
  const named = (await findTargets?.(command, context)) ?? []
  return withZones([...named, ...(await redirectedOver(command, context))], context)
})

function withZones(targets: readonly Target[], context: GuardContext): Promise<ZonedTarget[]> {
  return collect(context, targets, (target) => [{ ...target, zone: zoneOf(target.path, context) }])
}
