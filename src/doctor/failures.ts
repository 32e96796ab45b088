import type { Problem } from '../core/health.ts'
import { DAY_MS } from '../core/time.ts'
import { GROUPS } from '../imported-hooks/hook.ts'
import { type FilePlugin, PROJECT_PREFIX } from '../runtime/hook-files/plugins.ts'
import { recentLog } from '../store/log.ts'
import { tryStat } from '../system/files.ts'
import type { Home } from '../system/home.ts'

const MOST_SHOWN = 10
/** As `describeReport` words it. */
const HOOK_FAILED = /^(?<plugin>\S+) failed at (?<event>[\w-]+) /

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
export function recentFailures(home: Home, plugins: readonly FilePlugin[]): Failure[] {
  const failures = new Map<string, Failure>()
  for (const { kind, text, host, at } of recentLog(home)) {
    if (Date.parse(at) < Date.now() - DAY_MS) break
    if (kind !== 'failure') continue
    const { plugin, event } = HOOK_FAILED.exec(text)?.groups ?? {}
    const file = plugins.find(({ manifest }) => manifest.name === plugin)
    // Another repository's hook file is no problem of this one.
    if (!file && plugin?.startsWith(PROJECT_PREFIX) && !plugin.startsWith(GROUPS.project)) continue

    const key = text.replace(/\d+/g, '')
    const known = failures.get(key)
    if (known) {
      known.count++
      continue
    }
    const changes = file ? editsOf(file) : [home.hooks, home.launcher].map(changeTimeOf)
    const isCurrent = changes.every((time) => time <= Date.parse(at))
    failures.set(key, { text, host, plugin, event, count: 1, last: at, isCurrent })
  }
  return [...failures.values()].slice(0, MOST_SHOWN)
}

export function problemOf(home: Home, { text, event }: Failure): Problem {
  if (!event) return { problem: text, remedy: `${home.log} has more.` }
  const tool = event.endsWith('-tool') ? ' --command ls' : ''
  const remedy = `\`belay fire ${event}${tool}\` tries that hook again, and ${home.log} has more.`
  return { problem: text, remedy }
}

/** When the plugin's file and those that it imports were edited. */
function editsOf({ path, stamps }: FilePlugin): number[] {
  return [path, ...Object.keys(stamps)].filter((each) => tryStat(each)?.isFile()).map(changeTimeOf)
}

function changeTimeOf(path: string): number {
  return tryStat(path)?.ctimeMs ?? 0
}
