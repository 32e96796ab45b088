import { UserError } from '../../../core/errors.ts'
import type { Join } from '../../../projects/join.ts'
import { databaseOf } from '../../../projects/path-keys.ts'
import { syncDatabase } from './tables.ts'
import { readUrls, setUrl } from './urls.ts'

/** Joining projects that sync with different teams would send each team the other's notes. */
export function checkSameTeam({ home, store, from, into }: Join): void {
  const urls = readUrls(home)
  if (!urls.has(from) || !urls.has(into)) return
  const teamOf = (project: string): string => {
    const query = 'SELECT remote FROM sync_links WHERE project = ?'
    const link = syncDatabase(store).get<{ remote: string }>(query, project)
    return `${databaseOf(urls.get(project))} ${link?.remote}`
  }
  if (teamOf(from) === teamOf(into)) return
  throw new UserError(
    'These projects sync with different teams, so nothing was joined. ' +
      'Run `belay sync stop` in one of them first.',
  )
}

/** Both sides got this memory from the team, and the side that leaves has not changed it since. */
export function isTeamCopy(join: Join, id: string): boolean {
  return isSyncedByBoth(join, id) && !has(join, 'sync_outbox', join.from, id)
}

/** The side that leaves has forgotten a memory of the team's, and has not said so yet. */
export function isPendingDelete(join: Join, id: string): boolean {
  return isSyncedByBoth(join, id) && has(join, 'sync_outbox', join.from, id)
}

/** If only the side that leaves was shared, the whole project now is. Otherwise its link ends. */
export function moveSharing({ home, store, from, into }: Join): void {
  const urls = readUrls(home)
  const database = syncDatabase(store)
  if (urls.has(from) && !urls.has(into)) setUrl(home, into, urls.get(from))
  database.transaction(() => {
    // Without an epoch, the next sync offers all that the project has.
    database.run('UPDATE sync_links SET epoch = NULL WHERE project = ?', from)
    for (const table of ['sync_links', 'sync_bases', 'sync_outbox', 'sync_audit']) {
      database.run(`UPDATE OR IGNORE ${table} SET project = ? WHERE project = ?`, into, from)
      database.run(`DELETE FROM ${table} WHERE project = ?`, from)
    }
  })
  if (urls.has(from)) setUrl(home, from, undefined)
}

function isSyncedByBoth(join: Join, id: string): boolean {
  const query = `SELECT count(*) AS sides FROM sync_links JOIN sync_bases USING (project)
                 WHERE project IN (?, ?) AND id = ?`
  return (
    syncDatabase(join.store).get<{ sides: number }>(query, join.from, join.into, id)?.sides === 2
  )
}

function has({ store }: Join, table: string, project: string, id: string): boolean {
  const query = `SELECT 1 FROM ${table} WHERE project = ? AND id = ?`
  return syncDatabase(store).get(query, project, id) !== undefined
}
