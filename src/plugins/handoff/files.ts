import type { SessionEntry } from '../../core/sessions.ts'
import type { BuiltinServices } from '../builtin.ts'
import { pathsChangedBy } from '../checkpoints/changed-by.ts'
import { checkpointsOf } from '../checkpoints/context.ts'
import type { Work } from './work.ts'

/** The absolute paths that the work changed, the latest first. Edits lead, since a build changes many. */
export async function changedFiles(
  services: Pick<BuiltinServices, 'home' | 'store'>,
  work: Work,
): Promise<string[]> {
  const since = (work.earlier[0] ?? work.turns[0])?.started ?? work.at
  // Checkpoints also see what a shell command changes, but they may be off.
  const seen = await pathsChangedBy(checkpointsOf(services), work, since)
  const edited = work.entries.filter(isEdit).flatMap(({ paths = [] }) => paths)
  return [...new Set([...seen, ...edited].reverse())]
}

function isEdit({ type, status, isLookup, command }: SessionEntry): boolean {
  return type === 'RESULT' && status !== 'failed' && !isLookup && !command
}
