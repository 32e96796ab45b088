import { randomUUID } from 'node:crypto'
import type pg from 'pg'
import * as v from 'valibot'
import { errorCodeOf, UserError } from '../../../core/errors.ts'
import type { Address } from './address.ts'
import { connect, PATIENCE_MS } from './connect.ts'
import type { Receipt } from './receipt.ts'
import { BATCH, LARGEST_BODY, SHARED, type Shared } from './record.ts'
import { explained } from './remedies.ts'

const UNDEFINED_TABLE = '42P01'
const RESTORED_MEANWHILE = 'The database was restored during this sync. Run `belay sync` again.'

const TABLES = `
  SELECT pg_advisory_xact_lock(hashtext('belay'));
  CREATE TABLE IF NOT EXISTS belay_projects (
    remote text PRIMARY KEY, epoch text NOT NULL, head bigint NOT NULL DEFAULT 0);
  CREATE TABLE IF NOT EXISTS belay_records (
    remote text NOT NULL, type text NOT NULL, id text COLLATE "C" NOT NULL, seq bigint NOT NULL,
    history text[] NOT NULL, body text, fingerprint text NOT NULL, lost_to text,
    PRIMARY KEY (remote, type, id), UNIQUE (remote, seq));
  CREATE INDEX IF NOT EXISTS belay_losers ON belay_records (remote, lost_to)
    WHERE lost_to IS NOT NULL`

/** Cut to size by the database. A body that is too long arrives empty, and so is refused. */
const COLUMNS = `seq, left(type, 20) AS type, left(id, 601) AS id,
  left(fingerprint, 65) AS fingerprint, left(lost_to, 601) AS lost_to,
  CASE WHEN octet_length(history::text) < 10000 THEN history END AS history,
  CASE WHEN octet_length(body) > ${LARGEST_BODY} THEN '' ELSE body END AS body`

/**
 * A receipt is a record with a negative number, which no page reaches. A table of its own would
 * need an owner to create it and to grant it to each member.
 */
const RECEIPT = `coalesce((SELECT history[1]::bigint FROM belay_records
  WHERE remote = $1 AND seq = -$3::bigint AND type = 'receipt'), 0)`

const LEAVE_RECEIPT = `
  INSERT INTO belay_records
  SELECT remote, 'receipt', $3::bigint::text, -$3::bigint, ARRAY[$5], NULL, '' FROM belay_projects
  WHERE remote = $1 AND head >= $2 AND ${RECEIPT} >= $4
  ON CONFLICT (remote, type, id) DO UPDATE SET history = excluded.history RETURNING id`

const PAGE = `
  SELECT epoch, head, ${RECEIPT} AS receipt, page.* FROM belay_projects LEFT JOIN (
    SELECT *, sum(coalesce(octet_length(body), 0)) OVER (ORDER BY seq) AS bytes FROM (
      SELECT ${COLUMNS} FROM belay_records WHERE remote = $1 AND seq > $2
      ORDER BY seq LIMIT ${BATCH.records}) AS next
  ) AS page ON bytes <= ${BATCH.bytes}
  WHERE remote = $1 ORDER BY seq`

const WRITE = `
  WITH project AS (UPDATE belay_projects SET head = head + $3 WHERE remote = $1 RETURNING head)
  INSERT INTO belay_records
  SELECT $1, type, id, head - $3 + place, history, body, fingerprint, lost_to
  FROM project, json_to_recordset($2) AS given (
    place int, type text, id text, history text[], body text, fingerprint text, lost_to text)
  ON CONFLICT (remote, type, id) DO UPDATE SET seq = excluded.seq, history = excluded.history,
    body = excluded.body, fingerprint = excluded.fingerprint, lost_to = excluded.lost_to`

export interface Page {
  epoch: string
  /** The number of the project's latest change. */
  head: number
  /** The last receipt that the reader left, or 0. */
  receipt: number
  /** Not yet checked. */
  rows: { seq: string }[]
}

/** The team's side of one shared project, in PostgreSQL. */
export class Team {
  readonly #address: Address
  readonly #remote: string
  readonly #client: pg.Client

  private constructor(address: Address, remote: string, client: pg.Client) {
    this.#address = address
    this.#remote = remote
    this.#client = client
  }

  static async visit<Result>(
    address: Address,
    remote: string,
    work: (team: Team) => Promise<Result>,
  ): Promise<Result> {
    const client = await explained(address, () => connect(address))
    try {
      return await work(new Team(address, remote, client))
    } finally {
      await client.end()
    }
  }

  async enrol(): Promise<void> {
    // Asked first, since only the first member needs the right to create tables.
    const present = await this.#query("SELECT WHERE to_regclass('belay_records') IS NOT NULL")
    if (present.length === 0) await this.#query(TABLES)
    const insert = 'INSERT INTO belay_projects VALUES ($1, $2) ON CONFLICT DO NOTHING'
    await this.#query(insert, this.#remote, randomUUID())
  }

  /** A database that was restored from before the project's set-up gets the project again. */
  async pageAfter(seq: number, reader: number): Promise<Page> {
    type Row = { epoch: string; head: string; receipt: string; seq: string }
    const read = (): Promise<Row[]> => this.#query<Row>(PAGE, this.#remote, seq, reader)
    let rows = await read().catch((error) => {
      if (errorCodeOf(error.cause) !== UNDEFINED_TABLE) throw error
      return []
    })
    if (rows.length === 0) rows = await this.enrol().then(read)
    const [first] = rows
    if (!first) throw new UserError(RESTORED_MEANWHILE)
    const numbers = { head: Number(first.head), receipt: Number(first.receipt) }
    return { ...numbers, epoch: first.epoch, rows: first.seq ? rows : [] }
  }

  /** Makes every clone start over, also one on the first release, which leaves no receipts. */
  async renewEpoch(): Promise<string> {
    const epoch = randomUUID()
    await this.#query('UPDATE belay_projects SET epoch = $2 WHERE remote = $1', this.#remote, epoch)
    return epoch
  }

  /** `head` is the latest change that the clone has read. */
  async leaveReceipt({ reader, previous, next }: Receipt, head = 0): Promise<void> {
    const left = await this.#query(LEAVE_RECEIPT, this.#remote, head, reader, previous, next)
    if (left.length === 0) throw new UserError(RESTORED_MEANWHILE)
  }

  /**
   * Writes what `decide` returns while holding the project's row. Changes are thus numbered in the
   * order of their commits, and no reader can pass one that has yet to appear. Returns how many.
   */
  async commit(decide: () => Promise<Shared[]>, receipt: Receipt): Promise<number> {
    await this.#query(`BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = ${PATIENCE_MS / 2}`)
    await this.#query('SELECT FROM belay_projects WHERE remote = $1 FOR UPDATE', this.#remote)
    const records = (await decide()).map((record, index) => ({ ...record, place: index + 1 }))
    await this.#query(WRITE, this.#remote, JSON.stringify(records), records.length)
    await this.leaveReceipt(receipt)
    await this.#query('COMMIT')
    return records.length
  }

  /** The well-formed memories with one of these values. */
  async memories(column: 'id' | 'lost_to', values: string[]): Promise<Shared[]> {
    if (values.length === 0) return []
    // `OFFSET 0` keeps it to one look-up a value, also on a table too new to have statistics.
    const query = `SELECT found.* FROM unnest($2::text[]) AS wanted, LATERAL (
      SELECT ${COLUMNS} FROM belay_records
      WHERE remote = $1 AND type = 'memory' AND ${column} = wanted OFFSET 0) AS found`
    const rows = await this.#query<object>(query, this.#remote, values)
    return rows.filter((row) => v.is(SHARED, row))
  }

  async #query<Row extends object>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await explained(this.#address, () => this.#client.query<Row>(sql, values))).rows
  }
}
