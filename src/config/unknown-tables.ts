import { CORE_TABLES } from './index.ts'
import { describeUnknownKey, type SettingsFiles } from './table.ts'

/** A problem for each table that neither Belay nor one of these plugins reads. */
export function findUnknownTables(
  { user, repository }: SettingsFiles,
  plugins: readonly string[],
): string[] {
  const known = [...Object.keys(CORE_TABLES), ...plugins]
  // A repository's plugin is unknown in every other repository, where its table is no mistake.
  const isKnown = (name: string): boolean => known.includes(name) || name.startsWith('project:')
  return [user, repository].flatMap((file) =>
    Object.keys(file?.tables ?? {})
      .filter((name) => !isKnown(name))
      .map((name) => `${file?.path}: ${name} ${describeUnknownKey(name, known)}`),
  )
}
