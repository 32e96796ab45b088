import { readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { isBusy } from './sqlite.ts'
import { Store } from './store.ts'

const CREATE = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('first')"
const EXTEND = "INSERT INTO notes VALUES ('second')"
const schema = (...migrations) => ({ owner: 'notes', file: 'memory.db', migrations })
const notesIn = (database) => database.all('SELECT text FROM notes').map(({ text }) => text)

function storeAt(root, lockWaitMs) {
  const store = new Store(root, lockWaitMs)
  onTestFinished(() => store.close())
  return store
}

it('runs each migration once, in order', () => {
  const root = scratch()
  storeAt(root).open(schema(CREATE))
  storeAt(root).open(schema(CREATE, EXTEND))
  expect(notesIn(storeAt(root).open(schema(CREATE, EXTEND)))).toEqual(['first', 'second'])
})

it('undoes the whole of an upgrade that fails', () => {
  const store = storeAt(scratch())
  store.open(schema(CREATE))
  expect(() => store.open(schema(CREATE, EXTEND, 'NONSENSE'))).toThrow('left as it is')
  expect(notesIn(store.open(schema(CREATE)))).toEqual(['first'])
})

it('refuses the tables of a newer version, and keeps them', () => {
  const store = storeAt(scratch())
  store.open(schema(CREATE, EXTEND))
  expect(() => store.open(schema(CREATE))).toThrow('written by a newer Belay')
  expect(notesIn(store.open(schema(CREATE, EXTEND)))).toEqual(['first', 'second'])
})

it.each([
  ['a statement', (database) => database.run(EXTEND)],
  ['a statement that returns rows', (database) => database.all(`${EXTEND} RETURNING text`)],
  ['a transaction', (database) => database.transaction(() => database.exec(EXTEND))],
])('refuses %s once a newer version has migrated the open file', (_, write) => {
  const root = scratch()
  const older = storeAt(root)
  const database = older.open(schema(CREATE))
  const newer = storeAt(root).open(schema(CREATE, 'ALTER TABLE notes ADD author'))
  expect(() => write(database)).toThrow(/newer Belay.*Upgrade.*restart/)
  expect(() => older.open(schema(CREATE))).toThrow('newer Belay')
  expect(notesIn(newer)).toEqual(['first'])
})

it('names a damaged file, and keeps its bytes', () => {
  const damaged = 'not a database\n'.repeat(100)
  const root = scratch({ 'memory.db': damaged })
  expect(() => storeAt(root).open(schema(CREATE))).toThrow(/memory\.db cannot be used/)
  expect(readFileSync(join(root, 'memory.db'), 'utf8')).toBe(damaged)
})

it('keeps its folder and its files to the user', () => {
  const root = join(scratch(), 'new')
  storeAt(root).open(schema(CREATE))
  const modes = ['.', 'memory.db', 'memory.db-wal'].map((name) => statSync(join(root, name)).mode)
  expect(modes.map((mode) => mode & 0o077)).toEqual([0, 0, 0])
})

it('starts anew when its folder is deleted', () => {
  const root = scratch()
  const store = storeAt(root)
  store.open(schema(CREATE)).exec(EXTEND)
  rmSync(root, { recursive: true })
  store.dropReplaced()
  expect(notesIn(store.open(schema(CREATE)))).toEqual(['first'])
})

it('lets others read during a write, and tells a second writer that it is busy', () => {
  const root = scratch()
  const writer = storeAt(root).open(schema(CREATE))
  const other = storeAt(root, 0).open(schema(CREATE))
  writer.transaction(() => {
    writer.exec(EXTEND)
    expect(notesIn(other)).toEqual(['first'])
    expect(() => other.exec(EXTEND)).toThrow(expect.toSatisfy(isBusy))
  })
})
