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

/** Projects that were joined go by the id that they share. */
export function sharedIdOf(home: Home, projectId: string): string {
  return idsOf(home, projectId)[0] ?? projectId
}
