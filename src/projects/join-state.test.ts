import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { STATE_SCHEMA } from '../store/state.ts'
import { Store } from '../store/store.ts'
import { homeAt } from '../system/home.ts'
import { joinProjects } from './join.ts'
import { stateJoiner } from './join-state.ts'

test("a join moves plugins' project state, and no other", async () => {
  const home = homeAt(scratch())
  const store = new Store(home.root)
  onTestFinished(() => store.close())
  const database = store.open(STATE_SCHEMA)
  const from = '/old "é"'
  const others = [
    [['notes', from], '"user"'],
    [['notes', from, 'session', 'key'], '"session"'],
    [['notes', '/new', 'both'], '"stays"'],
  ]
  const moving = [
    [['notes', from, 'both'], '"leaves"'],
    [['notes', from, 'only'], '"moves"'],
  ]
  for (const [slot, value] of [...others, ...moving]) {
    database.run('INSERT INTO state (slot, value) VALUES (?, ?)', JSON.stringify(slot), value)
  }

  await joinProjects({ home, store, from, into: '/new' }, [stateJoiner])
  const rows = database
    .all('SELECT * FROM state')
    .map(({ slot, value }) => [JSON.parse(slot), value])
  expect(new Set(rows)).toEqual(new Set([...others, [['notes', '/new', 'only'], '"moves"']]))
})
