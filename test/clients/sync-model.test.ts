import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import type pg from 'pg'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { type Memory, SEVERITIES } from '../../src/core/memory.ts'
import { fromRow, type Row } from '../../src/plugins/memory/memory.ts'
import { Address } from '../../src/plugins/memory/sync/address.ts'
import { Clone } from '../../src/plugins/memory/sync/clone.ts'
import { sync } from '../../src/plugins/memory/sync/exchange.ts'
import { Store } from '../../src/store/store.ts'
import { homeAt } from '../../src/system/home.ts'
import { Cluster, hasPostgres } from '../support/postgres.ts'
import { expectToFollow, type Write } from '../support/sync-model.ts'

const RUNS = Number(process.env.BELAY_SYNC_RUNS ?? 25)

const WEIGHTS = {
  add: 2,
  text: 5,
  when: 3,
  severity: 2,
  pin: 2,
  forget: 1,
  saveAgain: 1,
  sync: 12,
  syncCutShort: 1,
  backUp: 2,
  restore: 3,
}
const STEP = fc.record({
  action: fc.constantFrom(
    ...Object.entries(WEIGHTS).flatMap(([action, weight]) => Array(weight).fill(action)),
  ),
  who: fc.nat(2),
  choice: fc.nat(11),
})

let cluster: Cluster
let sql: pg.Client
let root: string
let teams = 0

/** One clone, and the writes that have reached it. */
class Member {
  readonly clone: Clone
  known = new Set<Write>()
  /** The ids that it has held after a sync. */
  readonly shared = new Set<string>()

  constructor(remote: string) {
    this.clone = new Clone(homeAt(root), Store.inMemory(root), 'shop')
    this.clone.share({ remote, author: 'ada', turns: 0, audit: 0 })
  }

  all(): Memory[] {
    return this.clone.database.all<Row>('SELECT * FROM memories ORDER BY id').map(fromRow)
  }

  note(id: string, action: Write['action'], values: Partial<Memory> = {}): void {
    this.known.add({ id, action, values, time: Date.now(), seen: new Set(this.known) })
  }

  async save(text: string): Promise<void> {
    const values = { text, when: undefined, severity: undefined, pinned: undefined }
    const { result, memory } = await this.clone.memories.save({ text, kind: 'lesson' })
    this.note(memory.id, 'save', result === 'added' ? values : {})
  }

  async edit(memory: Memory, values: Partial<Memory>): Promise<void> {
    await this.clone.memories.update(memory.id, values)
    this.note(memory.id, 'edit', values)
  }
}

/** Three clones and a database, with its backups. */
class World {
  readonly #remote = `team${teams++}`
  readonly members = [0, 1, 2].map(() => new Member(this.#remote))
  #inDatabase = new Set<Write>()
  /** The first is from before the set-up. */
  readonly #backups = [{ projects: '[]', records: '[]', writes: new Set<Write>() }]

  async step({ action, who, choice }, serial: number): Promise<void> {
    // The later of a save and a forgetting wins, so no two may share a millisecond.
    await sleep(3)
    const member = this.members[who]
    const pick = <Item>(items: Item[]): Item | undefined => items[choice % items.length]
    if (action === 'add') return member.save(`Lesson ${serial}`)
    if (action === 'sync') return this.sync(member)
    if (action === 'syncCutShort') return this.#syncCutShort(member)
    if (action === 'backUp') return this.#backUp()
    if (action === 'restore') return this.#restore(pick(this.#backups))
    if (action === 'saveAgain') {
      const first = [...member.known].filter((write) => write.action === 'save')
      const live = member.all().filter(({ supersededBy }) => !supersededBy)
      const texts = [...first.map(({ values }) => values), ...live].flatMap(
        ({ text }) => text ?? [],
      )
      return member.save(pick(texts) ?? 'The first lesson')
    }
    const memory = pick(member.all().filter(({ supersededBy }) => !supersededBy))
    if (!memory) return
    if (action === 'text') return member.edit(memory, { text: `Edit ${serial}` })
    if (action === 'when') return member.edit(memory, { when: `make ${serial}` })
    if (action === 'pin') return member.edit(memory, { pinned: !memory.pinned })
    if (action === 'severity') {
      const others = SEVERITIES.filter((each) => each !== memory.severity)
      return member.edit(memory, { severity: pick(others) })
    }
    // The team is not told of a memory that was forgotten before it was ever sent.
    if (!member.shared.has(memory.id)) return
    member.clone.memories.forget([memory.id])
    member.note(memory.id, 'forget')
  }

  async sync(member: Member): Promise<void> {
    await this.#exchange(member)
    member.known = new Set(this.#inDatabase)
    const memories = member.all()
    expectToFollow(memories, member.known)
    for (const { id } of memories) member.shared.add(id)
  }

  async #exchange({ clone, known }: Member): Promise<void> {
    this.#inDatabase = new Set([...this.#inDatabase, ...known])
    await sync(clone, new Address(cluster.url()), () => undefined)
  }

  /** The database commits, and the clone never hears of it. */
  async #syncCutShort(member: Member): Promise<void> {
    if (member.clone.waiting() === 0) return
    const note = member.clone.note.bind(member.clone)
    const spy = vi.spyOn(member.clone, 'note').mockImplementation((changes) => {
      if (changes.receipt) throw new Error('killed')
      note(changes)
    })
    await expect(this.#exchange(member)).rejects.toThrow('killed')
    spy.mockRestore()
  }

  async #backUp(): Promise<void> {
    const dump = (table: string): string =>
      `(SELECT coalesce(json_agg(t), '[]')::text FROM belay_${table} t WHERE remote = $1) AS ${table}`
    const { rows } = await sql.query(`SELECT ${dump('projects')}, ${dump('records')}`, [
      this.#remote,
    ])
    this.#backups.push({ ...rows[0], writes: this.#inDatabase })
  }

  async #restore(backup): Promise<void> {
    for (const name of ['projects', 'records']) {
      const table = `belay_${name}`
      await sql.query(`DELETE FROM ${table} WHERE remote = $1`, [this.#remote])
      const fill = `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`
      await sql.query(fill, [backup[name]])
    }
    this.#inDatabase = backup.writes
  }
}

async function inWorld(work: (world: World) => Promise<void>): Promise<void> {
  const world = new World()
  try {
    await world.members[0].save('The first lesson')
    for (const member of world.members) await world.sync(member)
    await work(world)
    const [ada, bob, cy] = world.members
    for (const member of [ada, bob, cy, ada, bob]) await world.sync(member)
    expect(bob.all()).toEqual(ada.all())
    expect(cy.all()).toEqual(ada.all())
  } finally {
    for (const { clone } of world.members) clone.store.close()
  }
}

describe.skipIf(!hasPostgres)('three clones and a database that is restored', () => {
  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'belay-model-'))
    cluster = await new Cluster().create()
    sql = await cluster.connect()
    await sql.query('ALTER DATABASE postgres SET synchronous_commit = off')
  })
  afterAll(async () => {
    await sql.end()
    cluster.remove()
    rmSync(root, { recursive: true })
  })

  test('after any steps, nothing is revived, reverted or lost, and all agree', async () => {
    const steps = fc.array(STEP, { maxLength: 80, size: 'max' })
    const property = fc.asyncProperty(steps, (all) =>
      inWorld(async (world) => {
        for (const [serial, step] of all.entries()) await world.step(step, serial)
      }),
    )
    await fc.assert(property, { numRuns: RUNS, unbiased: true })
  })

  test('a change that was taken back stays so through two restores', async () => {
    await inWorld(async (world) => {
      const steps =
        'backUp 0, pin 2, syncCutShort 2, sync 1, pin 1, sync 1, ' +
        'restore 0, when 0, sync 0, sync 1, restore 0, text 2, sync 2, sync 1'
      for (const [serial, step] of steps.split(', ').entries()) {
        const [action, who] = step.split(' ')
        await world.step({ action, who: Number(who), choice: 1 }, serial)
      }
    })
  })

  test('a clone that missed more versions than a record lists reverts nothing', async () => {
    await inWorld(async (world) => {
      const act = (action, who, serial = 0) => world.step({ action, who, choice: 1 }, serial)
      await act('backUp', 0)
      await act('when', 1)
      for (let serial = 0; serial < 205; serial++) {
        await act('text', 0, serial)
        await act('sync', 0)
      }
      await act('sync', 1)
      await act('restore', 0)
    })
  })
})
