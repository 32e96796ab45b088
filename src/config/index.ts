import { join } from 'node:path'
import type { Parsed } from '../core/plugin.ts'
import { setting } from '../core/setting.ts'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'
import { readSettingsFile } from './settings-file.ts'
import { type Checked, readTable, type SettingsFiles } from './table.ts'

/** The tables that belong to no plugin. */
export const CORE_TABLES = {
  shell: { wrappers: setting.list() },
  overlays: {
    timeout: setting.number(60, 0.01, 140),
    // The hosts' own timeout for Belay's entry is above this.
    event_timeout: setting.number(120, 0.01, 140),
    max_output: setting.number(65_536, 1, 16_777_216),
    max_payload: setting.number(1_048_576, 1, 67_108_864),
  },
  server: {
    enabled: setting.flag(true),
    idle_minutes: setting.number(10, 0.01, 1440),
  },
}

type CoreSettings = { [Name in keyof typeof CORE_TABLES]: Parsed<(typeof CORE_TABLES)[Name]> }

/** Belay's own settings, and the files from which each plugin reads its table with `readTable`. */
export type Config = CoreSettings & SettingsFiles

const readFile = watched(readSettingsFile)

/** The user's settings, with those of the checkout if one is given. */
export function loadConfig(home: Home, worktree?: string): Checked<Config> {
  const path = worktree && join(worktree, '.belay', 'config.toml')
  // In the user's home folder, the two files are one.
  const repository = path && path !== home.config ? readFile(path) : undefined
  return configFrom({ user: readFile(home.config), repository })
}

export function configFrom(files: SettingsFiles): Checked<Config> {
  const problems = [files.user, files.repository].flatMap((file) => file?.problem ?? [])
  const tables = Object.entries(CORE_TABLES).map(([name, settings]) => {
    const table = readTable({ name, settings }, files)
    problems.push(...table.problems)
    return [name, table.value]
  })
  return { value: { ...Object.fromEntries(tables), ...files }, problems }
}
