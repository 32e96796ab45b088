import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { connect } from '../../src/store/sqlite.ts'
import { servers, startServer } from '../support/processes.ts'
import { DENIED, guarded, ONE_SHOT, Session } from '../support/session.ts'

const PAGE = 4096
const READERS = { 'memory.db': ['memory', 'search', 'redis'], 'events.db': ['log'] }
const FILES = Object.keys(READERS)

const [noise] = fc.sample(fc.noBias(fc.uint8Array({ minLength: 999, maxLength: 999 })), 1)

/** Each takes a sound file and gives it back damaged. */
const DAMAGE = {
  'a garbage header': (bytes) => bytes.fill(noise, 0, 100),
  'its second half cut off': (bytes) => bytes.subarray(0, bytes.length / 2),
  // The first pages hold the list of tables and their versions, so the file still opens.
  'pages overwritten': (bytes) => bytes.fill(noise, 3 * PAGE, bytes.length - PAGE),
}

/** A home with a turn and a denial stored, and work for the guard to protect. */
async function used() {
  const box = await guarded(ONE_SHOT)
  box.write('project/src/draft.ts', 'draft')
  const agent = new Session(box)
  await agent.learn()
  await agent.shell('./deploy')
  return box
}

function damage(box, suffix, change) {
  for (const file of FILES) {
    const path = join(box.belayHome, file + suffix)
    writeFileSync(path, change(readFileSync(path)))
  }
}

/** Leaves the files as a crash would. An orderly end may move the logs into the databases. */
async function leaveLogs(box) {
  const paths = FILES.map((file) => join(box.belayHome, file))
  const holders = paths.map((path) => connect(path))
  for (const holder of holders) holder.exec('SELECT * FROM versions')
  await new Session(box).learn('The queue test waited for the wrong consumer group.')
  const files = paths.flatMap((path) => [path, `${path}-wal`])
  // Another process copies them, since closing a file here would drop this one's locks on it.
  await box.run(['cp', ...files, box.root])
  for (const holder of holders) holder.close()
  for (const file of files) copyFileSync(join(box.root, basename(file)), file)
}

async function expectVerdicts(box) {
  const agent = new Session(box)
  expect(await agent.shell('./deploy')).toMatchObject(DENIED)
  expect(await agent.shell('rm -rf src')).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('src/draft.ts'),
  })
  expect(await agent.prompt('Is it the Redis lock?')).not.toHaveProperty('decision')
  expect(await agent.stop()).not.toHaveProperty('decision')
}

async function expectVerdictsOneShotAndWarm(box) {
  await expectVerdicts(box)
  rmSync(join(box.belayHome, 'config.toml'))
  const pid = await startServer(box)
  await expectVerdicts(box)
  expect(servers(box)).toEqual([pid])
}

test.each(Object.keys(DAMAGE))(
  'a database with %s changes no verdict, and is named',
  async (kind) => {
    const box = await used()
    // Doctor closes both files, which moves their logs into them.
    await box.belay(['doctor'])
    damage(box, '', DAMAGE[kind])
    await expectVerdictsOneShotAndWarm(box)

    const doctor = await box.belay(['doctor'])
    expect(doctor.exitCode).toBe(1)
    for (const [file, reader] of Object.entries(READERS)) {
      expect(doctor.stdout).toMatch(new RegExp(`${file}.*(damaged|malformed|not a database)`))
      expect(await box.belay(reader)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(
          new RegExp(`^belay: .*${file} .*is damaged: .*move it aside\\.\n$`),
        ),
      })
    }
  },
)

test('a damaged write-ahead log changes no verdict, and leaves the databases sound', async () => {
  const box = await used()
  await leaveLogs(box)
  damage(box, '-wal', (bytes) => bytes.fill(noise, bytes.length / 2))
  await expectVerdictsOneShotAndWarm(box)
  for (const args of [...Object.values(READERS), ['log', 'verify']]) {
    expect(await box.belay(args)).toMatchObject({ exitCode: 0, stderr: '' })
  }
})

test('damage under a running server changes no verdict', async () => {
  const box = await used()
  rmSync(join(box.belayHome, 'config.toml'))
  await startServer(box)
  await expectVerdicts(box)
  for (const suffix of ['', '-wal']) damage(box, suffix, (bytes) => bytes.fill(noise))
  await expectVerdicts(box)
})
