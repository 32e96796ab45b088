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
