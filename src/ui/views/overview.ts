import { HOSTS } from '../../hosts/index.ts'
import { listProjectIds as listWithMemories } from '../../plugins/memory/tables.ts'
import { projectLabelOf } from '../../projects/list.ts'
import { listProjectIds as listWithSessions } from '../../sessions/read.ts'
import { openRecord } from '../../sessions/spool.ts'
import { type PageContext, sharedIdOf } from '../context.ts'
import type { Overview } from '../shapes.ts'

export function overview({ home, store, projectId, shortenPath }: PageContext): Overview {
  const known = [...listWithSessions(openRecord(store)), ...listWithMemories(store)]
  const ids = new Set([projectId, ...known.sort()].map((id) => sharedIdOf(home, id)))
  return {
    projects: [...ids].map((id) => ({ id, label: shortenPath(projectLabelOf(home, id)) })),
    hosts: HOSTS.map(({ id, title }) => ({ id, title })),
  }
}
