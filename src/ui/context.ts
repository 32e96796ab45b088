import { loadConfig } from '../config/index.ts'
import { readTable } from '../config/table.ts'
import { CHECKPOINTS_TABLE } from '../plugins/checkpoints/settings.ts'
import type { CheckpointContext } from '../plugins/checkpoints/tree.ts'
import { idsOf } from '../projects/index.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'

/** What every call of the page is answered from. */
export interface PageContext {
  home: Home
  store: Store
  /** The project in which the page was started. */
  projectId: string
  shortenPath(path: string): string
}

export function checkpointsOf({ home, store }: PageContext): CheckpointContext {
  return { home, store, settings: readTable(CHECKPOINTS_TABLE, loadConfig(home).value).value }
}

/** Projects that were joined go by the id that they share. */
export function sharedIdOf(home: Home, projectId: string): string {
  return idsOf(home, projectId)[0] ?? projectId
}
