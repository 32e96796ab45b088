import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { connect as openDatabase } from '../../src/store/sqlite.ts'
import { connect } from '../support/mcp.ts'
import { listening, startServer } from '../support/processes.ts'
import { DENIED, guarded, Session } from '../support/session.ts'
import { enter, startUi } from '../support/ui.ts'

const REMEDY = /written by a newer Belay\. Upgrade belay-hooks, or if you have, restart/

/** Raises every version as a later Belay would. Returns a check for writes since then. */
function raiseSchemas(box) {
  const databases = ['memory.db', 'events.db'].map((file) =>
    openDatabase(join(box.belayHome, file)),
  )
  onTestFinished(() => databases.forEach((database) => void database.close()))
  for (const database of databases) {
    database.exec('PRAGMA busy_timeout = 10000; UPDATE versions SET version = version + 1')
  }
  // SQLite changes this number whenever another connection commits a change.
  const commits = () => databases.map((database) => database.prepare('PRAGMA data_version').get())
  const before = commits()
  return () => expect(commits()).toEqual(before)
}

test('the server, its worker and the hook process stop writing, and verdicts stand', async () => {
  const box = await guarded()
  box.hook(
    'count',
    "{ 'pre-tool': (_, { state }) => void state.user.update('n', (n = 0) => n + 1) }",
  )
  const pid = await startServer(box)
  const agent = new Session(box)
  await agent.learn()
  await agent.shell('./deploy')

  const expectNoWrites = raiseSchemas(box)
  expect(await agent.shell('./deploy')).toMatchObject(DENIED)
  await agent.learn('It was the connection pool.')
  expectNoWrites()
  expect(box.read('.belay/belay.log')).toMatch(REMEDY)
  expect(await listening(box)).toBe(pid)
})

test('the MCP server stops writing, and says why', async () => {
  const box = await guarded()
  const { call, save } = await connect(box)
  await save('The cache is Redis.')

  const expectNoWrites = raiseSchemas(box)
  expect(await call('save_memory', { text: 'The queue is Kafka.' })).toEqual({
    isError: true,
    text: expect.stringMatching(REMEDY),
  })
  expectNoWrites()
})

test('the page stops writing, and says why', async () => {
  const box = await guarded()
  const { save } = await connect(box)
  const [first, second] = [await save('The cache is Redis.'), await save('The queue is Kafka.')]
  const { link, stop } = await startUi(box)
  onTestFinished(stop)
  const call = await enter(link)
  const project = (await call('overview')).projects[0].id
  await call('forget', { project, id: first })

  const expectNoWrites = raiseSchemas(box)
  await expect(call('forget', { project, id: second })).rejects.toThrow(REMEDY)
  expectNoWrites()
})
