import { basename } from 'node:path'
import { EVENT_NAMES, type EventName } from '../../core/events.ts'
import type { Manifest } from '../../core/manifest.ts'
import { notice, type Report } from '../../core/outcome.ts'
import { BUILTINS } from '../../plugins/index.ts'
import type { HookFile } from './catalog.ts'

export type Described = HookFile & { manifest: Manifest }

/** The plugins that a set of hook files comes to, each under a name of its own. */
export interface Roster {
  plugins: Described[]
  problems: Report[]
  /** Changes with any of their code. */
  version: string
}

/** A repository's plugins get a prefix, so that none can take the name or the state of the user's. */
export function rosterOf(files: readonly HookFile[], prefix = ''): Roster {
  const version = files.map(({ key }) => key).join('')
  const roster: Roster = { plugins: [], problems: [], version }
  const taken = new Set(['belay', 'all', ...BUILTINS.map(({ name }) => name)])
  for (const file of files) {
    const { manifest, problem, path } = file
    const fileName = basename(path)
    if (problem) roster.problems.push(notice(prefix + fileName, `it did not load: ${problem}`))
    if (!manifest) continue
    // Dropping it would drop its guards, and sharing a name would let it speak as another.
    const suffix = taken.has(manifest.name)
      ? ` (${fileName.replace(/[^\p{L}\p{N}._-]/gu, '_')})`
      : ''
    const name = prefix + manifest.name + suffix
    taken.add(manifest.name)
    roster.plugins.push({
      ...file,
      key: `${file.key} ${name}`,
      name,
      manifest: { ...manifest, name },
    })
  }
  return roster
}

export function refuses({ manifest }: Described, name: EventName): boolean {
  return manifest.hooks[name]?.onFailure === 'refuse'
}

/** For each event that a `refuse` hook covers, the name of one such plugin. */
export function refusersAmong(plugins: readonly Described[]): Map<EventName, string> {
  const pairs = EVENT_NAMES.flatMap((name) => {
    const refuser = plugins.find((file) => refuses(file, name))
    return refuser ? [[name, refuser.manifest.name] as const] : []
  })
  return new Map(pairs)
}
