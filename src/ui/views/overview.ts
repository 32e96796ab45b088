import { HOSTS } from '../../hosts/index.ts'
import { listProjectIds as listWithMemories } from '../../plugins/memory/tables.ts'
import { listProjectIds as listWithSessions } from '../../sessions/read.ts'
import { openRecord } from '../../sessions/spool.ts'
import type { Store } from '../../store/store.ts'
import type { Overview } from '../shapes.ts'

export function overview(
  store: Store,
  current: string,
  labelOf: (path: string) => string,
): Overview {
  const known = [...listWithSessions(openRecord(store)), ...listWithMemories(store)]
  const paths = new Set([current, ...known.sort()])
  return {
    projects: [...paths].map((path) => ({ path, label: labelOf(path) })),
    hosts: HOSTS.map(({ id, title }) => ({ id, title })),
  }
}
