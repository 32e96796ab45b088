import { UserError } from '../core/errors.ts'
import type { SessionKey, Sessions } from '../core/sessions.ts'
import { idsOf } from '../projects/index.ts'
import type { Database } from '../store/database.ts'
import { retryWhileLocked } from '../store/retry.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { findSession, readEntries, readTurns, type Selection } from './read.ts'
import { listSessionsIn } from './read-project.ts'
import { openRecord } from './spool.ts'

const MOST_READ = 1000
const LONGEST_WAIT_MS = 2000

/** The session and the project of the event that a plugin is answering. */
export interface SessionScope extends SessionKey {
  projectId: string
}

/** What a plugin may read: the current session, and the others of its project. */
export function sessionsService(home: Home, store: Store, scope: SessionScope): Sessions {
  const projectIds = (): string[] => idsOf(home, scope.projectId)

  /** Reads one session, given its number of turns. What it did in another project is left out. */
  function readSession<Item>(
    { host = scope.host, session = scope.session }: Partial<SessionKey>,
    read: (database: Database, key: Selection, turns: number) => Item[],
  ): Promise<Item[]> {
    return readRecord(store, (database) => {
      const found = findSession(database, { host, session })
      if (!found) return []
      const isCurrent = host === scope.host && session === scope.session
      const selection = { host, session, projectIds: isCurrent ? undefined : projectIds() }
      return read(database, selection, found.turns)
    })
  }

  return {
    list: ({ limit = 50 } = {}) =>
      readRecord(store, (database) => {
        const found = listSessionsIn(database, projectIds(), { limit: bound(limit) })
        return found.map(({ id: _, ...summary }) => summary)
      }),
    entries: ({ after, before, limit = 200, ...named } = {}) =>
      readSession(named, (database, key) =>
        readEntries(database, key, { after, before, limit: bound(limit) }),
      ),
    turns: ({ limit = 50, ...named } = {}) =>
      readSession(named, (database, key, turns) =>
        readTurns(database, key, turns - bound(limit) + 1, turns),
      ),
  }
}

function bound(limit: number): number {
  if (Number.isInteger(limit) && limit > 0) return Math.min(limit, MOST_READ)
  throw new UserError(`A limit must be a whole number from 1, and this one is ${limit}.`)
}

/** A reader needs the lock only to migrate, and the server's store does not wait for it. */
function readRecord<Result>(store: Store, read: (database: Database) => Result): Promise<Result> {
  return retryWhileLocked(LONGEST_WAIT_MS, () => read(openRecord(store)))
}
