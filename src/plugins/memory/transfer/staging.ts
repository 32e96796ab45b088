import { UserError } from '../../../core/errors.ts'
import { Database } from '../../../store/database.ts'
import { connect } from '../../../store/sqlite.ts'
import type { Scrubbed } from '../scrub.ts'

const PAGE = 100

/** Holds checked memories on disk until every line is known to be good. */
export class Staging {
  // With no name, SQLite makes a private file that vanishes even if the process is killed.
  readonly #database = new Database(connect(''))
  size = 0

  constructor() {
    this.#database.exec(`
      PRAGMA temp_store = FILE;
      CREATE TABLE staged (line INTEGER PRIMARY KEY, project TEXT, id TEXT, memory TEXT);
      CREATE INDEX staged_by_id ON staged (project, id);
      BEGIN`)
  }

  add(line: number, memory: Scrubbed): void {
    const { project, id, hasOwnId } = memory
    if (hasOwnId) this.#checkId(memory)
    const row = [line, project, hasOwnId ? id : null, JSON.stringify(memory)]
    this.#database.run('INSERT INTO staged VALUES (?, ?, ?, ?)', ...row)
    this.size++
  }

  *[Symbol.iterator](): Generator<Scrubbed> {
    const query = 'SELECT line, memory FROM staged WHERE line > ? ORDER BY line LIMIT ?'
    let after = 0
    for (let given = 0; given < this.size; given += PAGE) {
      for (const { line, memory } of this.#database.all<Staged>(query, after, PAGE)) {
        after = line
        yield JSON.parse(memory)
      }
    }
  }

  close(): void {
    this.#database.close()
  }

  #checkId({ project, id, text }: Scrubbed): void {
    const query = 'SELECT line, memory FROM staged WHERE project = ? AND id = ? LIMIT 1'
    const earlier = this.#database.get<Staged>(query, project, id)
    if (!earlier || JSON.parse(earlier.memory).text === text) return
    throw new UserError(
      `Line ${earlier.line} has the id ${JSON.stringify(id)} too, with other text. Change one id.`,
    )
  }
}

interface Staged {
  line: number
  memory: string
}
