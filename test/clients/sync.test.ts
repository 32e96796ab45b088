import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { snapshot } from '../support/files.ts'
import { sandbox } from '../support/index.ts'
import { Cluster, hasPostgres, PASSWORD } from '../support/postgres.ts'
import { eventually, family, gone, startServer } from '../support/processes.ts'
import { Session } from '../support/session.ts'

const REMOTES = {
  ada: 'git@example.com:acme/shop.git',
  bob: 'https://bob:hunter2@example.com/acme/shop',
  cy: 'ssh://git@example.com/Acme/shop.git',
}

let cluster: Cluster
let databases = 0

async function connect(name) {
  const client = await cluster.connect(name)
  onTestFinished(() => client.end())
  return client
}

function member(author, url) {
  const box = sandbox()
  box.git(box.project, 'remote', 'add', 'origin', REMOTES[author])
  const run = async (...args) => {
    const { stdout, stderr, exitCode } = await box.belay(args)
    expect(exitCode, stderr).toBe(0)
    return stdout
  }
  const json = async (...args) => JSON.parse(await run(...args, '--json'))
  const all = async () => {
    const lines = (await run('memory', 'export')).split('\n').filter(Boolean).map(JSON.parse)
    return lines.sort((a, b) => a.id.localeCompare(b.id))
  }
  return {
    box,
    run,
    json,
    all,
    texts: async () => (await all()).map(({ text }) => text).sort(),
    join: (...flags) => run('sync', 'setup', url, '--author', author, ...flags),
    add: async (...args) => (await json('memory', 'add', ...args)).id,
    load: (lines) =>
      run(
        'memory',
        'import',
        box.write('in', lines.map((line) => JSON.stringify(line)).join('\n')),
      ),
  }
}

/** Three homes with a clone each, and an empty database. */
async function team({ isJoined = true } = {}) {
  const name = `team${databases++}`
  await (await connect()).query(`CREATE DATABASE ${name}`)
  const members = Object.keys(REMOTES).map((author) => member(author, cluster.url(name)))
  if (isJoined) await Promise.all(members.map((each) => each.join()))
  const [ada, bob, cy] = members
  const converge = async () => {
    for (const each of [...members, ada, bob]) await each.run('sync')
    const [first, ...others] = await Promise.all(members.map((each) => each.all()))
    for (const other of others) expect(other).toEqual(first)
    return first
  }
  return { ada, bob, cy, members, converge, name, sql: await connect(name) }
}

function filesHolding({ belayHome }, text) {
  const files = readdirSync(belayHome, { recursive: true, withFileTypes: true })
  return files
    .filter(
      (file) => file.isFile() && readFileSync(join(file.parentPath, file.name)).includes(text),
    )
    .map(({ name }) => name)
}

/** Makes each commit of records wait, at its very end, until the returned function is called. */
async function holdCommits(sql) {
  await sql.query(`
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(7); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER hold AFTER INSERT OR UPDATE ON belay_records INITIALLY DEFERRED
      FOR EACH ROW WHEN (NEW.body LIKE '%slow%') EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(7)`)
  return () => sql.query('SELECT pg_advisory_unlock(7)')
}

const untilWaiting = (sql, amount) =>
  eventually(async () => {
    expect((await sql.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount).toBe(amount)
  })

describe.skipIf(!hasPostgres)("with Debian's postgresql", () => {
  beforeAll(async () => {
    cluster = new Cluster()
    await cluster.create()
  })
  afterAll(() => cluster.remove())

  test('notes reach every clone with their author; turns and user-wide notes stay', async () => {
    const { ada, bob, members, sql } = await team({ isJoined: false })
    await ada.add('Saved before set-up')
    await ada.add('--user', 'Only mine')
    await Promise.all(members.map((each) => each.join()))
    await ada.run('sync')
    await ada.load([
      { text: 'A turn', kind: 'turn' },
      { text: 'A lesson', kind: 'lesson' },
    ])
    await ada.run('sync')
    await bob.run('sync')
    expect(await bob.texts()).toEqual(['A lesson', 'Saved before set-up'])
    expect(await bob.json('memory', 'search', 'saved')).toMatchObject([{ author: 'ada' }])
    const { rows } = await sql.query('SELECT remote FROM belay_projects')
    expect(rows).toEqual([{ remote: 'example.com/acme/shop' }])

    await ada.join('--turns')
    await ada.run('sync')
    await bob.run('sync')
    expect(await bob.texts()).toEqual(['A lesson', 'A turn', 'Saved before set-up'])
  })

  test('concurrent edits converge and keep the loser, and forget erases them all', async () => {
    const { ada, bob, cy, members, converge, sql } = await team()
    const id = await ada.add('Deploy on Mondays')
    await converge()
    await ada.run('memory', 'edit', id, 'Deploy on zebradays')
    await bob.run('memory', 'edit', id, 'Never deploy on zebradays')
    await cy.run('memory', 'edit', id, '--pin')
    expect(await converge()).toMatchObject([
      { id, text: 'Deploy on zebradays', pinned: true },
      { text: 'Never deploy on zebradays', supersededBy: id },
    ])
    expect(await cy.run('sync', 'conflicts')).toContain('Never deploy')

    await ada.run('memory', 'edit', id, 'More zebradays')
    await bob.run('memory', 'forget', id)
    await cy.run('memory', 'edit', id, 'Still zebradays')
    expect(await converge()).toEqual([])
    for (const { box } of members) expect(filesHolding(box, 'zebraday')).toEqual([])
    expect((await sql.query('SELECT FROM belay_records WHERE body IS NOT NULL')).rowCount).toBe(0)

    await cy.add('Deploy on Mondays')
    expect(await converge()).toMatchObject([{ text: 'Deploy on Mondays' }])
  })

  test('unrelated imports under one id are both kept', async () => {
    const { ada, bob, cy, converge } = await team()
    await ada.load([{ id: 1, text: 'Apples' }])
    await bob.load([{ id: 1, text: 'Pears' }])
    await converge()
    expect(await cy.json('memory', 'list')).toHaveLength(2)
  })

  test('a slow commit is not passed over by a later one', async () => {
    const { ada, bob, cy, converge, sql } = await team()
    await ada.add('A slow note')
    await bob.add('A quick note')
    const release = await holdCommits(sql)
    const first = ada.run('sync')
    await untilWaiting(sql, 1)
    const second = bob.run('sync')
    await untilWaiting(sql, 2)
    await cy.run('sync')
    await release()
    await Promise.all([first, second])
    expect(await converge()).toHaveLength(2)
  })

  test('a kill between the commit and its receipt loses and doubles nothing', async () => {
    const { ada, bob, cy, converge, sql } = await team()
    const notes = Array.from({ length: 2500 }, (_, id) => ({ id, text: `slow note ${id}` }))
    await ada.load(notes)
    const release = await holdCommits(sql)
    const { cli, project: cwd, env } = ada.box
    const child = spawn(process.execPath, [cli, 'sync'], { cwd, env })
    await untilWaiting(sql, 1)
    child.kill('SIGKILL')
    await once(child, 'exit')
    await release()
    await eventually(async () => expect(await bob.run('sync')).toContain('received 2,000'))
    await bob.run('memory', 'edit', '0', 'Edited by Bob')
    await bob.run('sync')
    await ada.run('memory', 'edit', '1', 'Edited by Ada')
    await converge()
    const untouched = notes.slice(2).map(({ text }) => text)
    expect(await cy.texts()).toEqual([...untouched, 'Edited by Ada', 'Edited by Bob'].sort())
  })

  test('work catches up after the database crashes in mid-sync', async () => {
    const { ada, bob, converge, sql } = await team()
    await ada.add('A slow note')
    await holdCommits(sql)
    const cut = ada.box.belay(['sync'])
    await untilWaiting(sql, 1)
    cluster.crash()
    expect((await cut).exitCode).toBe(1)
    await bob.add('Written offline')
    await bob.run('sync', 'background')
    cluster.start()
    expect(await bob.run('sync', 'status')).toContain('ECONNREFUSED')
    expect(bob.box.read('.belay/belay.log')).toContain('ECONNREFUSED')
    expect(filesHolding(bob.box, 'tr0ub4dor')).toEqual(['sync.json'])
    expect(await converge()).toHaveLength(2)
    expect(await bob.json('sync', 'status')).toMatchObject({ failure: null, waiting: 0 })
  })

  test('a database that lost everything is filled again', async () => {
    const { ada, cy, converge, sql } = await team()
    await ada.add('From before')
    await ada.run('sync')
    await sql.query('DROP TABLE belay_records, belay_projects')
    await converge()
    expect(await cy.texts()).toEqual(['From before'])
  })

  test.each([false, true])(
    'a restore revives and reverts nothing (new set-up: %j)',
    async (again) => {
      const { ada, bob, cy, converge, name } = await team()
      const [edited, forgotten] = [await ada.add('Port 1'), await ada.add('Ask the zebra')]
      await converge()
      const restore = cluster.backUp(name)
      await ada.run('memory', 'edit', edited, 'Port 2')
      await ada.run('memory', 'forget', forgotten)
      for (const each of [ada, bob]) await each.run('sync')
      restore()
      // Cy cannot know of the restore, and takes the numbers that the others have already read.
      await cy.load(['A', 'B', 'C'].map((text) => ({ text })))
      await cy.run('sync')
      if (again) await bob.join()
      await bob.run('sync')
      await converge()
      expect(await cy.texts()).toEqual(['A', 'B', 'C', 'Port 2'])
      expect(filesHolding(cy.box, 'zebra')).toEqual([])
      expect(filesHolding(cy.box, 'Port 1')).toEqual([])
    },
  )

  test('edits of different fields are merged, and of one field both kept', async () => {
    const { ada, bob, cy, converge } = await team()
    const { id } = await ada.json('lesson', 'add', 'Build first')
    await converge()
    await ada.run('lesson', 'add', 'Build first', '--severity', 'high', '--when', 'npm publish')
    await bob.run('memory', 'edit', id, 'Build and test first')
    await bob.run('sync')
    const merged = { id, text: 'Build and test first', severity: 'high', when: 'npm publish' }
    expect(await converge()).toMatchObject([merged])

    await ada.run('lesson', 'add', merged.text, '--severity', 'critical')
    await bob.run('lesson', 'add', merged.text, '--severity', 'low')
    expect(await converge()).toMatchObject([{ severity: 'critical' }, { supersededBy: id }])
    expect(await cy.run('sync', 'conflicts')).toContain('low, before npm publish')
  })

  test('a text that is added after a teammate forgot it is kept, and an old export is not', async () => {
    const { ada, bob, cy, converge } = await team()
    const ids = [await ada.add('Known to Bob')]
    for (const each of [ada, bob]) await each.run('sync')
    ids.push(await ada.add('New to Bob'), await ada.add('Only in an export'))
    await ada.run('sync')
    const exported = await ada.all()
    await ada.run('memory', 'forget', ...ids)
    await ada.run('sync')
    await bob.add('Known to Bob')
    await bob.add('New to Bob')
    await cy.load(exported)
    await converge()
    expect(await ada.texts()).toEqual(['Known to Bob', 'New to Bob'])
  })

  test('notes that differ only in case are both kept', async () => {
    const { ada, bob, cy, converge } = await team()
    await ada.add('Use git branch -d')
    await bob.add('Use git branch -D')
    await converge()
    expect(await cy.json('memory', 'list')).toHaveLength(2)
  })

  test('bad rows are skipped, and secrets in good ones redacted', async () => {
    const { ada, sql } = await team()
    const bodies = [
      'not JSON',
      JSON.stringify({ id: '2', text: 'For every project', userWide: true }),
      JSON.stringify({ id: '3', text: 'x'.repeat(5_000_000) }),
      JSON.stringify({ id: '4', text: `The token is ghp_${'a1B2c3'.repeat(6)}` }),
    ]
    await sql.query(
      `INSERT INTO belay_records SELECT remote, 'memory', n, n, '{1}', body, ''
       FROM belay_projects, unnest($1::text[]) WITH ORDINALITY AS given (body, n)`,
      [bodies],
    )
    await sql.query('UPDATE belay_projects SET head = 4')
    expect((await ada.box.belay(['sync'])).stderr).toContain('Skipped 3')
    expect(await ada.texts()).toEqual([expect.stringMatching(/^The token is \[redacted/)])
  })

  test('an idle sync is one query', async () => {
    const { ada, converge, name, sql } = await team()
    await ada.join('--audit')
    await ada.add('A note')
    await converge()
    await sql.query(`ALTER DATABASE ${name} SET log_statement = 'all'`)
    const before = statSync(cluster.log).size
    expect(await ada.run('sync')).toBe('Already up to date.\n')
    const logged = readFileSync(cluster.log).subarray(before).toString()
    expect(logged.match(/LOG: +(statement|execute)/g)).toHaveLength(1)
  })

  test('the server syncs in the background, and shared entries stay out of the chain', async () => {
    const { ada, bob } = await team()
    await ada.box.init('claude-code')
    await ada.join('--audit')
    await ada.add('Sent unasked')
    await new Session(ada.box).shell('git push --force origin main')
    const pid = await startServer(ada.box)
    await eventually(async () => {
      await bob.run('sync')
      expect(await bob.json('sync', 'log')).toMatchObject([{ author: 'ada' }])
    })
    expect(await bob.texts()).toEqual(['Sent unasked'])
    expect(await bob.json('log')).toEqual([])
    await gone(...family(pid).slice(1))
  })

  test("edited, superseded and erased texts leave no file of a teammate's", async () => {
    const { ada, bob, converge } = await team()
    await ada.box.init('claude-code')
    await ada.join('--audit')
    await ada.load([
      { id: 'edited', text: 'Zebracorn signs the releases' },
      { id: 'old', text: 'Quokkafish runs the deploys', supersededBy: 'new' },
      { id: 'new', text: 'The lead runs the deploys' },
    ])
    await new Session(ada.box).shell('git push --force origin main # wombatfly')
    await converge()
    const wordsAt = ({ box }) => {
      const bytes = Object.values(snapshot(box.belayHome)).join().toLowerCase()
      return ['zebracorn', 'quokkafish', 'wombatfly'].filter((word) => bytes.includes(word))
    }
    expect(wordsAt(bob)).toHaveLength(3)

    await ada.run('memory', 'edit', 'edited', 'The lead signs the releases')
    await ada.run('memory', 'forget', 'new')
    await ada.run('log', 'erase', '--text', 'wombatfly')
    await converge()
    expect([ada, bob].flatMap(wordsAt)).toEqual([])
  })

  test('sync follows a rename and a new remote, and not a new repository at the old path', async () => {
    const { ada, bob } = await team()
    const { box } = ada
    const cwd = join(box.home, 'renamed')
    renameSync(box.project, cwd)
    box.git(cwd, 'remote', 'set-url', 'origin', 'git@example.com:acme/store.git')
    box.git(box.repository('project'), 'remote', 'add', 'origin', 'git@example.com:ada/diary.git')
    await box.belay(['memory', 'add', 'For the team'], { cwd })
    await ada.add('For nobody else')
    await ada.run('sync', 'background')
    await bob.run('sync')
    expect(await bob.texts()).toEqual(['For the team'])
    expect(await ada.json('sync', 'status')).toEqual({ shared: false })
  })

  test('background sync rests while memory is off', async () => {
    const { ada, bob } = await team()
    await ada.add('Held back')
    for (const names of [['--project'], ['memory']]) {
      await ada.run('off', ...names)
      await ada.run('sync', 'background')
      await ada.run('on', ...names)
    }
    await bob.run('sync')
    expect(await bob.texts()).toEqual([])
    await ada.run('sync', 'background')
    await bob.run('sync')
    expect(await bob.texts()).toEqual(['Held back'])
  })

  test('a shared project that is linked into another brings its sync along', async () => {
    const { ada, converge } = await team()
    const id = await ada.add('Shared before')
    await converge()
    await ada.run('memory', 'edit', id, 'Edited before the link')
    const cwd = ada.box.repository('other')
    await ada.box.belay(['memory', 'add', 'From the other'], { cwd })
    await ada.run('project', 'link', cwd)
    const texts = (await converge()).map(({ text }) => text)
    expect(texts.sort()).toEqual(['Edited before the link', 'From the other'])
  })

  test('projects that sync with different teams are not linked', async () => {
    const { ada, name } = await team()
    const cwd = ada.box.repository('other')
    ada.box.git(cwd, 'remote', 'add', 'origin', 'git@example.com:acme/blog.git')
    await ada.box.belay(['sync', 'setup', cluster.url(name)], { cwd })
    expect((await ada.box.belay(['project', 'link', cwd])).stderr).toContain('different teams')
    expect(await ada.json('project', 'list')).toHaveLength(2)
  })

  test('set-up explains what is wrong, and never shows the password', async () => {
    const { ada } = await team()
    const url = cluster.url()
    const attempts = [
      [['sync', 'setup', url.replace('horse', 'mule')], 'password authentication failed'],
      [['sync', 'setup', url.replace(encodeURIComponent(PASSWORD), PASSWORD)], 'percent-encoded'],
      [['sync', url], 'has no such command'],
      [['sync', 'status'], 'example.com/acme/shop'],
    ]
    for (const [args, expected] of attempts) {
      const { stdout, stderr } = await ada.box.belay(args)
      expect(stdout + stderr).toContain(expected)
      expect(stdout + stderr).not.toContain('tr0ub4dor')
    }
    expect(statSync(join(ada.box.belayHome, 'sync.json')).mode & 0o777).toBe(0o600)
    await ada.run('sync', 'stop')
    expect(filesHolding(ada.box, 'tr0ub4dor')).toEqual([])
    ada.box.git(ada.box.project, 'remote', 'remove', 'origin')
    expect((await ada.box.belay(['sync', 'setup', url])).stderr).toContain('git remote add')
  })
})
