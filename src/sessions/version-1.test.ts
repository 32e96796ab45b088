import { expect, test } from 'vitest'
import { recorder, SCOPE } from '../../test/support/recorder.ts'
import { scratch } from '../../test/support/scratch.ts'
import { Store } from '../store/store.ts'
import { latest, verify } from './read-trail.ts'
import { RECORD, TRAIL } from './tables.ts'
import { appendToTrail, readEnds } from './trail.ts'

/** Two sessions, each with a start, a prompt that recalled, a call in a subagent and a reply. */
function version1Home() {
  const root = scratch()
  const store = new Store(root)
  store.open(TRAIL)
  const database = store.open({ ...RECORD, migrations: RECORD.migrations.slice(0, 1) })
  const { host, project } = SCOPE
  const at = Date.now() - 1000
  for (const session of ['first', 'second']) {
    const addMoment = (offset, event, agent = null) =>
      database.run(
        'INSERT INTO moments VALUES (?, ?, ?, ?, ?, ?, 5, 0)',
        ...[at + offset, host, session, event, event, agent],
      )
    const addEntry = (offset, type, details) =>
      appendToTrail(database, {
        ...{ at: at + offset, type, host, session, project, request: details.event },
        details: JSON.stringify(details),
      })
    addMoment(0, 'session-start')
    addEntry(19, 'LOOKED', { event: 'prompt', by: 'memory', memories: ['m1'] })
    addMoment(20, 'prompt')
    addMoment(30, 'subagent-start', '{"id":"a1"}')
    addEntry(40, 'ACTION', { event: 'post-tool', command: `make ${session}` })
    addMoment(41, 'post-tool')
    addMoment(60, 'turn-end')
    database.run('INSERT INTO sessions VALUES (?, ?, ?, ?, ?, 1)', host, session, project, at, at)
  }
  const head = readEnds(database).last_hash
  store.close()
  return { root, head }
}

test('a version 1 session is read in order, ahead of what it has gained since', async () => {
  const { sessions, record } = recorder({}, version1Home().root)
  expect(await sessions.entries({ session: 'second' })).toHaveLength(6)
  await record('prompt', { prompt: 'Go on' })
  await record('post-tool', { command: 'make more' })

  expect(await sessions.entries()).toMatchObject([
    { turn: 0, type: 'STARTED' },
    { turn: 1, type: 'PROMPT' },
    { turn: 1, type: 'LOOKED', memories: ['m1'] },
    { turn: 1, type: 'SUBAGENT_STARTED', agent: { id: 'a1' } },
    { turn: 1, type: 'RESULT', command: 'make first' },
    { turn: 1, type: 'REPLY' },
    { turn: 2, type: 'PROMPT', cursor: 1, text: 'Go on' },
    { turn: 2, type: 'RESULT', command: 'make more' },
  ])
  expect(await sessions.turns()).toMatchObject([{ ended: expect.any(Number) }, { number: 2 }])
})

test('a version 1 trail keeps its last hash, and goes on from it', async () => {
  const { root, head } = version1Home()
  const { store, record, sessions } = recorder({}, root)
  await sessions.entries()
  expect(verify(store)).toEqual({ ok: true, entries: 4, head })
  await record('post-tool', { command: 'make more' })
  expect(verify(store)).toMatchObject({ ok: true, entries: 5 })
  expect(latest(store, {}, 2)).toMatchObject([{ seq: 4, hash: head }, { seq: 5 }])
})
