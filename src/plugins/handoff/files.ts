import { readTable } from '../../config/table.ts'
import type { SessionEntry } from '../../core/sessions.ts'
import type { BuiltinServices } from '../builtin.ts'
import { pathsChangedBy } from '../checkpoints/changed-by.ts'
import { CHECKPOINTS_TABLE } from '../checkpoints/settings.ts'
import type { Work } from './work.ts'

/** The absolute paths that the work changed, the latest first. Edits lead, since a build changes many. */
export async function changedFiles(
  { home, store, config }: Pick<BuiltinServices, 'home' | 'store' | 'config'>,
  work: Work,
): Promise<string[]> {
  const settings = readTable(CHECKPOINTS_TABLE, config).value
  const since = (work.earlier[0] ?? work.turns[0])?.started ?? work.at
  // Checkpoints also see what a shell command changes, but they may be off.
  const seen = await pathsChangedBy({ home, store, settings }, work, since)
  const edited = work.entries.filter(isEdit).flatMap(({ paths = [] }) => paths)
  return [...new Set([...seen, ...edited].reverse())]
}

function isEdit({ type, status, isLookup, command }: SessionEntry): boolean {
  return type === 'RESULT' && status !== 'failed' && !isLookup && !command
}
