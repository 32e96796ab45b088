import type { Query, SessionDatabase } from '../../../core/host.ts'
import { connect } from '../../../store/sqlite.ts'
import type { Transcript } from './transcript.ts'

/** A transcript for each session in one of a host's databases. */
export function databaseTranscripts(
  host: string,
  database: SessionDatabase,
  file: string,
): Transcript[] {
  return reading(file, database.sessions).map(({ id, cwd, modified, bytes }) => ({
    host,
    path: `${file}#${id}`,
    size: bytes,
    modified: new Date(modified),
    stamp: `${modified}:${bytes}`,
    workspace: () => cwd,
    *rows() {
      yield* reading(file, (query) => [...database.rows(query, id)])
    },
  }))
}

/** The file is the host's own, and the host may be running, so it is only ever read. */
function reading<Result>(file: string, work: (query: Query) => Result): Result {
  const connection = connect(file, { readOnly: true })
  try {
    return work(<Row>(sql: string, ...values: string[]) => {
      return connection.prepare(sql).all(...values) as Row[]
    })
  } finally {
    connection.close()
  }
}
