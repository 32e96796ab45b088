import { HOSTS } from '../../hosts/index.ts'
import { activityDatabase } from '../../plugins/audit/activity.ts'
import { USER_WIDE } from '../../plugins/memory/memory.ts'
import { memoryDatabase } from '../../plugins/memory/tables.ts'
import type { Store } from '../../store/store.ts'
import type { Overview } from '../shapes.ts'

export function overview(
  store: Store,
  current: string,
  labelOf: (path: string) => string,
): Overview {
  const known = [
    ...activityDatabase(store).all<{ project: string }>('SELECT DISTINCT project FROM sessions'),
    ...memoryDatabase(store).all<{ project: string }>('SELECT DISTINCT project FROM memories'),
  ].map(({ project }) => project)
  const paths = new Set([current, ...known.sort()])
  paths.delete(USER_WIDE)
  return {
    projects: [...paths].map((path) => ({ path, label: labelOf(path) })),
    hosts: HOSTS.map(({ id, title }) => ({ id, title })),
  }
}
