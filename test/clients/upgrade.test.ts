import { renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { succeeded } from '../support/examples.ts'
import { Cluster, hasPostgres } from '../support/postgres.ts'
import { eventually, startServer } from '../support/processes.ts'
import { Sandbox } from '../support/sandbox.ts'
import { Session } from '../support/session.ts'
import { buildRelease, hasRelease, Installation } from '../support/upgrade/release.ts'

let cluster: Cluster
let databases = 0

/** Somebody who shares a clone's memories, on the last release. */
async function member(author, url) {
  const installation = new Installation()
  installation.installRelease()
  const box = new Sandbox(installation.dist)
  onTestFinished(async () => {
    await box.remove()
    installation.remove()
  })
  const run = async (...args) => succeeded(await box.belay(args), args.join(' '))
  const json = async (...args) => JSON.parse(await run(...args, '--json'))
  const add = async (text) => (await json('memory', 'add', text)).id
  const exported = async () => {
    const lines = (await run('memory', 'export')).split('\n').filter(Boolean)
    return lines.map((line) => JSON.parse(line)).sort((a, b) => a.id.localeCompare(b.id))
  }
  const texts = async () => (await exported()).map(({ text }) => text).sort()

  box.git(box.project, 'remote', 'add', 'origin', 'git@example.com:acme/shop.git')
  await box.init('claude-code')
  await run('sync', 'setup', url, '--author', author, '--turns', '--audit')
  return { installation, box, run, json, add, exported, texts }
}

async function team() {
  const name = `team${databases++}`
  const admin = await cluster.connect()
  await admin.query(`CREATE DATABASE ${name}`)
  await admin.end()
  const ada = await member('ada', cluster.url(name))
  const bob = await member('bob', cluster.url(name))
  const converge = async () => {
    for (const each of [ada, bob, ada]) await each.run('sync')
    expect(await ada.exported()).toEqual(await bob.exported())
  }
  return { ada, bob, converge, name, url: cluster.url(name) }
}

describe.skipIf(!hasPostgres || !hasRelease)('when one of a team upgrades', () => {
  beforeAll(async () => {
    await buildRelease()
    cluster = new Cluster()
    await cluster.create()
  })
  afterAll(() => cluster?.remove())

  test('nothing is lost or doubled, and changes still travel both ways', async () => {
    const { ada, bob, converge } = await team()
    const edited = await ada.add('To be edited')
    const forgotten = await bob.add('To be forgotten')
    const forgottenOffline = await bob.add('To be forgotten offline')
    await converge()
    await ada.add('Waiting to be sent')
    await ada.run('memory', 'forget', forgottenOffline)
    const before = await ada.exported()

    ada.installation.upgrade()
    expect(await ada.exported()).toEqual(before)
    await ada.add('From the new build')
    await ada.run('memory', 'forget', forgotten)
    await bob.add('From the old build')
    await bob.run('memory', 'edit', edited, 'Edited on the old build')
    await converge()
    expect(await bob.texts()).toEqual([
      'Edited on the old build',
      'From the new build',
      'From the old build',
      'Waiting to be sent',
    ])
    for (const each of [ada, bob]) expect(await each.json('sync', 'conflicts')).toEqual([])
  })

  test('fields are merged with the edits of a member who has not upgraded', async () => {
    const { ada, bob, converge } = await team()
    const lesson = async (member, ...args) => (await member.json('lesson', 'add', ...args)).id
    const id = await lesson(ada, 'Build first', '--severity', 'high')
    await lesson(ada, 'Lint first', '--severity', 'high')
    await converge()
    await lesson(bob, 'Lint first', '--severity', 'low')
    await bob.run('memory', 'edit', id, 'Build and test first')
    await bob.run('sync')
    ada.installation.upgrade()
    await ada.run('memory', 'edit', id, '--pin')
    await converge()
    await bob.run('memory', 'edit', id, 'Build, test and sign first')
    await bob.run('sync')
    await lesson(ada, 'Build and test first', '--when', 'npm publish')
    await converge()
    const lessons = (await bob.exported()).sort((a, b) => a.text.localeCompare(b.text))
    expect(lessons).toMatchObject([
      { text: 'Build, test and sign first', pinned: true, severity: 'high', when: 'npm publish' },
      { text: 'Lint first', severity: 'low' },
    ])
    expect(await bob.json('sync', 'status')).toMatchObject({ refused: 0 })
  })

  test('a member who has upgraded mends a restore for one who has not', async () => {
    const { ada, bob, converge, name } = await team()
    const [edited, forgotten] = [await ada.add('Port 1'), await ada.add('To be forgotten')]
    await converge()
    const restore = cluster.backUp(name)
    await bob.run('memory', 'edit', edited, 'Port 2')
    await bob.run('memory', 'forget', forgotten)
    await converge()
    ada.installation.upgrade()
    expect(await ada.run('sync')).toBe('Already up to date.\n')
    restore()
    await converge()
    expect(await bob.texts()).toEqual(['Port 2'])
  })

  /** A second clone in the same home, which the release takes for a project of its own. */
  async function secondClone({ box }, url) {
    const cwd = box.repository('second')
    box.git(cwd, 'remote', 'add', 'origin', 'https://example.com/acme/shop')
    const run = async (...args) => succeeded(await box.belay(args, { cwd }), args.join(' '))
    await run('sync', 'setup', url)
    await run('sync')
    return run
  }

  test('two clones that synced apart become one, with what each had not sent', async () => {
    const { ada, bob, converge, url } = await team()
    const stale = await bob.add('Out of date in one clone')
    const [first, second] = [await bob.add('Forgotten in one'), await bob.add('Forgotten in two')]
    await converge()
    const inSecond = await secondClone(ada, url)
    await bob.run('memory', 'edit', stale, 'Edited by the team')
    await converge()
    await ada.run('memory', 'forget', first)
    await ada.add('Unsent in one')
    await inSecond('memory', 'forget', second)
    await inSecond('memory', 'add', 'Unsent in two')

    ada.installation.upgrade()
    await converge()
    expect(await bob.texts()).toEqual(['Edited by the team', 'Unsent in one', 'Unsent in two'])
    expect(await inSecond('memory', 'export')).toBe(await ada.run('memory', 'export'))
  })

  test('two clones that sync with different databases stay apart', async () => {
    const { ada, bob, converge } = await team()
    const inSecond = await secondClone(ada, (await team()).url)
    await inSecond('memory', 'add', 'For the other team')
    ada.installation.upgrade()
    await converge()
    expect(await bob.texts()).toEqual([])
    expect(await inSecond('memory', 'export')).toContain('For the other team')
  })

  test('turns and audit entries travel both ways', async () => {
    const { ada, bob, converge } = await team()
    ada.installation.upgrade()
    for (const [name, { box }] of Object.entries({ ada, bob })) {
      const session = new Session(box)
      await session.learn(`checkout_test raced the Redis lock that ${name} had added.`)
      await session.shell(`dropdb ${name}`)
    }
    await converge()
    expect(await bob.exported()).toMatchObject([{ kind: 'turn' }, { kind: 'turn' }])
    expect(await ada.run('sync', 'log')).toContain('dropdb bob')
    expect(await bob.run('sync', 'log')).toContain('dropdb ada')
  })

  test('sharing goes on after the folder is renamed, and from a second clone', async () => {
    const { ada, bob } = await team()
    const { box } = ada
    ada.installation.upgrade()
    await ada.run('sync')
    const renamed = join(box.home, 'renamed')
    renameSync(box.project, renamed)
    const clone = box.repository('clone')
    box.git(clone, 'remote', 'add', 'origin', 'https://example.com/acme/shop')

    for (const cwd of [renamed, clone]) {
      succeeded(await box.belay(['memory', 'add', `From ${basename(cwd)}`], { cwd }), 'add')
      succeeded(await box.belay(['sync'], { cwd }), 'sync')
    }
    await bob.run('sync')
    expect(await bob.texts()).toEqual(['From clone', 'From renamed'])
  })

  test('the server that replaces the old one syncs in the background', async () => {
    const { ada, bob } = await team()
    await startServer(ada.box)
    ada.installation.upgrade()
    await ada.add('Sent unasked')
    await eventually(async () => {
      await new Session(ada.box).shell('ls')
      await bob.run('sync')
      expect(await bob.texts()).toEqual(['Sent unasked'])
    })
  })
})
