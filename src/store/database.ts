import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { explained } from './faults.ts'

const WRITES = /\b(INSERT|UPDATE|DELETE|REPLACE INTO)\b/

/** A connection that prepares each statement once. */
export class Database {
  readonly #connection: DatabaseSync
  readonly #file: string
  readonly #beforeWrite?: () => void
  readonly #statements = new Map<string, StatementSync>()
  #isInTransaction = false

  /** `beforeWrite` runs under the write lock, and throws to forbid the write. */
  constructor(connection: DatabaseSync, file = 'A temporary database', beforeWrite?: () => void) {
    this.#beforeWrite = beforeWrite
    this.#file = file
    this.#connection = connection
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    // `all` steps to the end, which lets go of the read snapshot on every driver.
    return this.all<Row>(sql, ...values)[0]
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#execute(sql, (statement) => statement.all(...values)) as Row[]
  }

  run(sql: string, ...values: SQLInputValue[]): { changes: number; rowid: number } {
    const { changes, lastInsertRowid } = this.#execute(sql, (statement) => statement.run(...values))
    return { changes: Number(changes), rowid: Number(lastInsertRowid) }
  }

  /** For pragmas and definitions. Outside a transaction, `beforeWrite` does not see it. */
  exec(script: string): void {
    this.#explaining(() => this.#connection.exec(script))
  }

  /** Takes the write lock first, so that what `work` reads still holds when it writes. */
  transaction<Result>(work: () => Result): Result {
    if (this.#isInTransaction) return work()
    this.run('BEGIN IMMEDIATE')
    this.#isInTransaction = true
    try {
      this.#beforeWrite?.()
      const result = work()
      this.run('COMMIT')
      return result
    } catch (error) {
      this.#rollBack()
      throw error
    } finally {
      this.#isInTransaction = false
    }
  }

  close(): void {
    this.#connection.close()
  }

  /** A lone write gets a transaction of its own, so that it is checked like any other. */
  #execute<Result>(sql: string, step: (statement: StatementSync) => Result): Result {
    const work = (): Result => this.#explaining(() => step(this.#prepared(sql)))
    const needsCheck = this.#beforeWrite && !this.#isInTransaction && WRITES.test(sql)
    return needsCheck ? this.transaction(work) : work()
  }

  /** Damage and a full disk show only when a statement reaches them, which may be any statement. */
  #explaining<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      throw explained(error, this.#file)
    }
  }

  #rollBack(): void {
    try {
      this.exec('ROLLBACK')
    } catch {
      // After a full disk SQLite has rolled back already, and the first error is the one to tell.
    }
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}
