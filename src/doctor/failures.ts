import { statSync } from 'node:fs'
import { DAY_MS } from '../core/time.ts'
import { recentLog } from '../store/log.ts'
import type { Home } from '../system/home.ts'

const MOST_SHOWN = 10

export interface Failure {
  text: string
  host?: string
  count: number
  last: string
  /** It happened after the last change to the hooks, so it is probably still there. */
  isCurrent: boolean
}

/** The last day's hook failures, newest first, with repeats counted. */
export function recentFailures(home: Home, hookFiles: readonly string[]): Failure[] {
  const changes = [home.hooks, home.launcher, ...hookFiles].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0,
  )
  const lastChange = Math.max(...changes)
  const failures = new Map<string, Failure>()
  for (const { kind, text, host, at } of recentLog(home)) {
    if (Date.parse(at) < Date.now() - DAY_MS) break
    if (kind !== 'failure') continue
    const key = `${host} ${text.replace(/\d+/g, '')}`
    const isCurrent = Date.parse(at) >= lastChange
    const failure = failures.get(key) ?? { text, host, count: 0, last: at, isCurrent }
    failure.count++
    failures.set(key, failure)
  }
  return [...failures.values()].slice(0, MOST_SHOWN)
}
