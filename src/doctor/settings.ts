import { loadConfig } from '../config/index.ts'
import { findUnknownTables } from '../config/unknown-tables.ts'
import { checkBuiltinSettings } from '../plugins/index.ts'
import { type FilePlugin, tableNames } from '../runtime/hook-files/plugins.ts'
import { Lease } from '../runtime/hook-process/lease.ts'
import { Pool } from '../runtime/hook-process/pool.ts'
import { performInTime } from '../runtime/runner/call.ts'
import type { Home } from '../system/home.ts'

const TIMEOUT_SECONDS = 5

/** Every problem in the user's settings and the checkout's, with the tables of these plugins. */
export async function checkSettings(
  home: Home,
  worktree?: string,
  plugins: readonly FilePlugin[] = [],
): Promise<string[]> {
  const { value: config, problems: own } = loadConfig(home, worktree)
  const unknown = findUnknownTables(home, config, tableNames(plugins))
  const problems = [...own, ...checkBuiltinSettings(config), ...unknown]

  const pool = new Pool(home)
  const lease = new Lease(pool)
  for (const plugin of plugins.filter((each) => each.manifest.hasSettings && !each.problem)) {
    const call = lease.call({ type: 'check-settings', config }, plugin)
    const { error, warnings = [] } = await performInTime(call, TIMEOUT_SECONDS)
    problems.push(...(error ? [error] : warnings))
  }
  pool.close()
  return problems
}
