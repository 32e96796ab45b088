import { posix } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { listing } from '../../../core/text.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isJunk, isOutputFolder } from '../../../system/generated.ts'
import type { Rule } from '../rule.ts'
import { valuesOf } from '../state/earlier-commands.ts'
import { findDeletes, parseFind } from '../state/find.ts'
import { isNamedAsData } from '../state/ignored-data.ts'

const CONTAINER = /^(?:docker|podman|nerdctl|kubectl|oc|heroku)\b/
const PASSING = /^(?:temp|caches?|logs?)$|\.(?:lock|sock)$/
const SERVICE_DATA = /^\/var\/lib\/(?!apt\/)/

/** The guard cannot look at these files, so it goes by their names. */
export const REMOTE_FILES: Rule = {
  id: 'files.remote',
  description: 'Deleting a folder on another machine, or data there or in a container',
  instead: 'List what is there for the user, or move it aside so that it can be put back.',
  examples: {
    stop: `
      ssh web 'rm -rf /srv/uploads'
      ssh web 'cd /srv && sudo rm -r shop'
      ssh web rm shop.sqlite
      ssh web 'find /srv/shop -mtime +7 -delete'
      kubectl exec db-0 -- rm -rf /var/lib/postgresql`,
    pass: `
      ssh web 'rm -rf /tmp/build-1 /srv/shop/node_modules'
      ssh web 'cd /tmp && rm -rf unpacked'
      ssh web rm release.tgz
      ssh web "find /srv -name '*.log' -delete"
      docker exec web rm -rf /app/public/assets`,
  },
  programs: ['rm', 'unlink', 'shred', 'find'],
  command(command) {
    if (!command.isRemote) return undefined
    const { paths, isRecursive } = deletedBy(command)
    // A container's own files come back with its image.
    const losesFolders = isRecursive && !command.via.some((wrapper) => CONTAINER.test(wrapper))
    const lost = paths
      .map((path) => (/^[/~$]/.test(path) ? path : `${command.cwd ?? '.'}/${path}`))
      .map((path) => posix.normalize(path))
      .filter((path) => !path.split('/').some(isPassing))
      .filter((path) => losesFolders || SERVICE_DATA.test(path) || isNamedAsData(path))
    if (lost.length === 0) return undefined
    return `This would delete ${listing(lost)} through ${command.via[0]}, where Belay keeps no copy.`
  },
}

function deletedBy({ program, args }: Command): { paths: string[]; isRecursive: boolean } {
  if (program !== 'find') {
    const options = parseOptions(args)
    // The paths behind `{}` are found when the `find` command itself is checked.
    const paths = valuesOf(options).filter((path) => path !== '{}')
    return { paths, isRecursive: options.has('-r', '-R', '--recursive') }
  }
  const find = findDeletes(args) ? parseFind(args) : undefined
  const roots = find && !find.isForJunk ? find.roots : []
  return { paths: roots.map(({ value }) => value), isRecursive: true }
}

function isPassing(name: string): boolean {
  return isJunk(name) || isOutputFolder(name) || PASSING.test(name)
}
