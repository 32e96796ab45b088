import type { Database } from '../../../store/database.ts'

/** Where to search: one project's memories, with the user-wide ones. */
export interface Scope {
  database: Database
  project: string
}
