import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { CORE_TABLES } from './index.ts'
import { describeUnknownKey, type SettingsFiles } from './table.ts'

/** A problem for each table that neither Belay nor one of these plugins reads, nor a built one. */
export function findUnknownTables(
  home: Home,
  { user, repository }: SettingsFiles,
  plugins: readonly string[],
): string[] {
  const known = [...Object.keys(CORE_TABLES), ...plugins]
  // A repository's plugin is unknown in every other repository, where its table is no mistake.
  const isKnown = (name: string): boolean => known.includes(name) || name.startsWith('project:')
  // A built plugin runs without Belay, and leaves a folder there at its first event.
  const isBuilt = (name: string): boolean => existsSync(join(home.builtPlugins, name))
  return [user, repository].flatMap((file) =>
    Object.keys(file?.tables ?? {})
      .filter((name) => !isKnown(name) && !isBuilt(name))
      .map((name) => `${file?.path}: ${name} ${describeUnknownKey(name, known)}`),
  )
}
