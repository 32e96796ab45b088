import type { Problem } from '../core/health.ts'
import { DAY_MS } from '../core/time.ts'
import { GROUPS } from '../imported-hooks/hook.ts'
import { PROJECT_PREFIX } from '../runtime/hook-files/plugins.ts'
import { recentLog } from '../store/log.ts'
import { tryStat } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'

const MOST_SHOWN = 10

/** The files of each plugin, by its name. An edit to one of them may have mended it. */
export type PluginFiles = ReadonlyMap<string, readonly string[]>

export interface Failure {
  text: string
  /** The host on which it last happened. */
  host?: string
  /** Both are set where a plugin's hook failed. */
  plugin?: string
  event?: string
  count: number
  last: string
  /** It happened after the last change that could have mended it, so it is probably still there. */
  isCurrent: boolean
}

/** The last day's hook failures, newest first, with repeats counted across hosts. */
export function recentFailures(home: Home, place: Place, files: PluginFiles): Failure[] {
  const failures = new Map<string, Failure>()
  for (const { kind, text, host, hook, at } of recentLog(home)) {
    if (Date.parse(at) < Date.now() - DAY_MS) break
    if (kind !== 'failure') continue
    const { plugin, event, project } = hook ?? {}
    const own = plugin === undefined ? undefined : files.get(plugin)
    // A repository's hook is a problem only there, and only while it is still in use.
    if (plugin?.startsWith(PROJECT_PREFIX) && (!own || project !== place.project)) continue

    const key = text.replace(/\d+/g, '')
    const known = failures.get(key)
    if (known) {
      known.count++
      continue
    }
    const watched = own?.filter(isFile) ?? [home.hooks, home.launcher, home.allowances]
    const isCurrent = watched.every((path) => changeTimeOf(path) <= Date.parse(at))
    failures.set(key, { text, host, plugin, event, count: 1, last: at, isCurrent })
  }
  return [...failures.values()].slice(0, MOST_SHOWN)
}

export function problemOf(home: Home, { text, plugin, event, host }: Failure): Problem {
  if (!event) return { problem: text, remedy: `${home.log} has more.` }
  const tool = event.endsWith('-tool') ? ' --command ls' : ''
  // `belay fire` plays Claude Code unless it is told otherwise, and there Belay runs none of these.
  const isImported = Object.values(GROUPS).some((group) => plugin?.startsWith(`${group}:`))
  const fire = `belay fire ${event}${tool}${isImported ? ` --host ${host}` : ''}`
  return { problem: text, remedy: `\`${fire}\` tries that hook again, and ${home.log} has more.` }
}

function isFile(path: string): boolean {
  return tryStat(path)?.isFile() ?? false
}

function changeTimeOf(path: string): number {
  return tryStat(path)?.ctimeMs ?? 0
}
