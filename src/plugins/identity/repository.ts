import { buffer } from 'node:stream/consumers'
import { writeCarStream } from '@atcute/car'
import { decode, encode, toBytes } from '@atcute/cbor'
import * as CID from '@atcute/cid'
import type { PrivateKey } from '@atcute/crypto'
import {
  findRpathAndBuildProof,
  MemoryBlockStore,
  NodeStore,
  NodeWalker,
  NodeWrangler,
} from '@atcute/mst'
import type { Database } from '../../store/database.ts'
import type { Account } from './accounts.ts'

type Bytes = Uint8Array<ArrayBuffer>

const TID_DIGITS = '234567abcdefghijklmnopqrstuvwxyz'

/** Reads an account's stored blocks, and holds new ones in memory until they are committed. */
class Blocks extends MemoryBlockStore {
  readonly #database: Database
  readonly #did: string

  constructor(database: Database, did: string) {
    super()
    this.#database = database
    this.#did = did
  }

  override async get(cid: string): Promise<Bytes | null> {
    const query = 'SELECT bytes FROM repo_blocks WHERE did = ? AND cid = ?'
    return (
      this.blocks.get(cid) ??
      this.#database.get<{ bytes: Bytes }>(query, this.#did, cid)?.bytes ??
      null
    )
  }

  async add(value: object): Promise<string> {
    const bytes = encode(value)
    const cid = CID.toString(await CID.create(CID.CODEC_DCBOR, bytes))
    await this.put(cid, bytes)
    return cid
  }
}

/** A timestamp identifier that sorts after the last, even if the clock has not moved. */
export function nextRevision(last: string | null): string {
  const previous = [...(last ?? '')].reduce(
    (value, digit) => value * 32n + BigInt(TID_DIGITS.indexOf(digit)),
    0n,
  )
  const now = (BigInt(Date.now()) * 1000n) << 10n
  const digits = (now > previous ? now : previous + 1n).toString(32).padStart(13, '0')
  return digits.replace(/./g, (digit) => TID_DIGITS.charAt(Number.parseInt(digit, 32)))
}

export interface Addition {
  path: string
  record: object
  rev: string
}

/**
 * Signs a commit that adds one record. Signing cannot happen inside a transaction, so this returns
 * the step that stores it, which is false if the account has moved on or gone meanwhile.
 */
export async function prepareCommit(
  database: Database,
  account: Account,
  signer: PrivateKey,
  { path, record, rev }: Addition,
): Promise<() => boolean> {
  const { did } = account
  const blocks = new Blocks(database, did)
  const cid = await blocks.add(record)
  const tree = await new NodeWrangler(new NodeStore(blocks)).putRecord(account.tree, path, {
    $link: cid,
  })
  const commit = { did, version: 3, data: { $link: tree }, rev, prev: null }
  const head = await blocks.add({ ...commit, sig: toBytes(await signer.sign(encode(commit))) })

  return () => {
    const advance =
      'UPDATE accounts SET head = ?, rev = ?, tree = ?, seen = ? WHERE did = ? AND rev IS ?'
    if (database.run(advance, head, rev, tree, Date.now(), did, account.rev).changes === 0) {
      return false
    }
    for (const [key, bytes] of blocks.blocks) {
      database.run('INSERT OR IGNORE INTO repo_blocks VALUES (?, ?, ?)', did, key, bytes)
    }
    database.run('INSERT INTO repo_records VALUES (?, ?, ?)', did, path, cid)
    return true
  }
}

/** The whole repository as a CAR file, or with a path, the proof of that one record. */
export async function carOf(
  database: Database,
  { did, head, tree }: Account,
  path?: string,
): Promise<Buffer> {
  if (!head || !tree) throw new Error(`${did} has no commit`)
  const blocks = new Blocks(database, did)
  const nodes = new NodeStore(blocks)
  const cids = path ? await proofOf(nodes, tree, path) : await everythingUnder(nodes, tree)
  const contents = await Promise.all(
    [...new Set([head, ...cids])].map(async (cid) => {
      const data = await blocks.get(cid)
      if (!data) throw new Error(`${did} was deleted while it was read`)
      return { cid: CID.fromString(cid).bytes, data }
    }),
  )
  return await buffer(writeCarStream([{ $link: head }], contents))
}

async function proofOf(nodes: NodeStore, tree: string, path: string): Promise<string[]> {
  const [record, proof] = await findRpathAndBuildProof(nodes, tree, path)
  return [...proof, ...(record ? [record.$link] : [])]
}

async function everythingUnder(nodes: NodeStore, tree: string): Promise<string[]> {
  const cids: string[] = []
  for await (const node of (await NodeWalker.create(nodes, tree)).nodes()) {
    cids.push((await node.cid()).$link, ...node.values.map(({ $link }) => $link))
  }
  return cids
}

export interface StoredRecord {
  uri: string
  cid: string
  value: unknown
}

/** The records whose paths lie between the two, in order. */
export function recordsBetween(
  database: Database,
  did: string,
  [after, before]: [string, string],
  order: 'ASC' | 'DESC',
  limit: number,
): StoredRecord[] {
  const rows = database.all<{ path: string; cid: string; bytes: Bytes }>(
    `SELECT path, cid, bytes FROM repo_records JOIN repo_blocks USING (did, cid)
     WHERE did = ? AND path > ? AND path < ? ORDER BY path ${order} LIMIT ?`,
    did,
    after,
    before,
    limit,
  )
  return rows.map(({ path, cid, bytes }) => ({
    uri: `at://${did}/${path}`,
    cid,
    value: decode(bytes),
  }))
}
