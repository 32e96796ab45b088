import { readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { verifyRepoCar } from '@atproto/repo'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { checkTypes, runExamples } from '../support/examples.ts'
import { sandbox } from '../support/index.ts'
import { connect } from '../support/mcp.ts'
import { gone, listening } from '../support/processes.ts'
import { Session } from '../support/session.ts'
import { enter, startUi } from '../support/ui.ts'
import { buildRelease, hasRelease } from '../support/upgrade/release.ts'
import {
  ARROW_REPLY,
  FORGOTTEN,
  HOSTS,
  PROTOTYPE_NOTE,
  releasedDocBlocks,
  releasedExamples,
  UsedHome,
} from '../support/upgrade/used-home.ts'

const KILL_AT_WRITE = join(import.meta.dirname, '../support/upgrade/kill-at-write.cjs')
const PATIENCE_MS = 600_000
/** What two clones of one remote had saved, each for itself. They now share it. */
const CLONE_NOTES = ['Carts expire after a week', 'Prices are kept in cents', 'VAT is 20%']

let home: UsedHome

function renameForTest(folder) {
  const renamed = `${folder}-renamed`
  renameSync(folder, renamed)
  onTestFinished(() => renameSync(renamed, folder))
  return renamed
}

function repositoryForTest(name) {
  const folder = home.box.repository(name)
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

async function projectNotes(folder) {
  const own = (await home.exported(folder)).filter(({ userWide }) => !userWide)
  return own.map(({ text }) => text).sort()
}

async function openPage() {
  const { link, stop } = await startUi(home.box)
  onTestFinished(stop)
  return { call: await enter(link), stop }
}

async function expectOldSessionsOnPage() {
  const { call, stop } = await openPage()
  const project = (await call('overview')).projects[0].id
  const { learned, arrow, open } = home.sessions
  const { items } = await call('sessions', { project })
  const listed = ({ id }) => items.find(({ session }) => session === id)
  expect(listed(learned)).toMatchObject({ turns: 1, title: expect.stringContaining('flaky') })
  expect(listed(arrow)).toMatchObject({ host: 'codex', turns: 1, denials: 1 })

  const timeline = async ({ host, id }) =>
    JSON.stringify(await call('timeline', { project, host, session: id }))
  const arrowSteps = await timeline(arrow)
  expect(arrowSteps).toMatch(/invoice export.*deploy --prod/)
  for (const text of ['What is slow there?', ARROW_REPLY]) expect(arrowSteps).toContain(text)
  expect(await timeline(open)).toMatch(/LOCK_TTL.*Looking at the lock.*git push/)
  const { days, isSample } = await call('usage', { project })
  expect(days.flatMap(({ context }) => Object.keys(context))).toContain('claude-code')
  expect(isSample).toBe(true)
  stop()
}

/** Later events may have added to the trail and the accounts. */
async function expectNothingLost() {
  const { before } = home
  const after = await home.read()
  expect(after.memories).toEqual(before.memories)
  expect(await projectNotes(home.folders.clone)).toEqual(CLONE_NOTES)
  expect(await projectNotes(home.folders.secondClone)).toEqual(CLONE_NOTES)
  expect(after.trail.slice(0, before.trail.length)).toEqual(before.trail)
  expect(after.accounts).toEqual(expect.arrayContaining(before.accounts))
  expect(after.statuses).toEqual(before.statuses)
  await home.run(['log', 'verify'])
  await expectOldSessionsOnPage()

  const { context } = await home.sessions.open.shell('tell')
  expect(context).toContain('\nsession plum, user plum')
  expect(context).toContain('project hook: session plum, user plum')
  const switchedOff = new Session(home.box, 'codex', { cwd: home.folders.switchedOff })
  expect(await switchedOff.shell('deploy --prod')).toEqual({})
}

/** Upgrades, and runs a command in a process that is killed at the given write. */
async function firstRun({ args, ...options }, killAtWrite) {
  const { box, installation } = home
  await home.restore()
  // A server would finish the migration in the background.
  box.write('.belay/config.toml', `${box.read('.belay/config.toml')}\n[server]\nenabled = false`)
  installation.upgrade()
  return await box.run([process.execPath, '--require', KILL_AT_WRITE, box.cli, ...args], {
    ...options,
    env: { KILL_AT_WRITE: String(killAtWrite), TMPDIR: box.root },
  })
}

const FIRST_RUNS = Object.entries({
  'an event': () => ({
    args: ['hook', 'claude-code', 'SessionStart'],
    input: JSON.stringify(home.sessions.open.payload('SessionStart-resume')),
  }),
  'a command in a second clone': () => ({
    args: ['memory', 'list'],
    cwd: home.folders.secondClone,
  }),
})

describe.skipIf(!hasRelease)('a home made by the last release', () => {
  beforeAll(async () => {
    await buildRelease()
    home = new UsedHome()
    await home.create()
  }, PATIENCE_MS)
  afterAll(() => home?.remove())

  describe('after an upgrade under its running server, with no new `belay init`', () => {
    let oldServer: number

    beforeEach(async () => {
      oldServer = await home.upgrade()
    }, PATIENCE_MS)

    test('the next event is answered, and the old server makes way', async () => {
      const denied = {
        decision: 'deny',
        reason: expect.stringContaining('house-rules: CI deploys production.'),
      }
      expect(await home.sessions.open.shell('deploy --prod')).toEqual(denied)
      await gone(oldServer)
      expect(await listening(home.box)).not.toBe(oldServer)
      expect(await home.sessions.open.shell('deploy --prod')).toEqual(denied)
    })

    test('the commands and the page show all that they did, and the trail keeps its hashes', async () => {
      expect(home.before.memories).toHaveLength(9)
      expect(home.before.statuses).toHaveLength(2)
      expect(home.before.trail.at(-1)).toHaveProperty('hash')
      await expectNothingLost()
      await home.sessions.open.shell('deploy --prod')
      await home.run(['log', 'verify'])
    })

    test('memories are recalled, and superseded and forgotten ones are not', async () => {
      const { box, ids, folders } = home
      const session = new Session(box)
      expect((await session.start()).context).toContain('Releases are cut on Tuesdays')
      expect(await new Session(box).recall()).toContain('LOCK_TTL')
      expect(await home.sessions.open.recall()).not.toContain('LOCK_TTL')

      const { text } = await (await connect(box)).call('search_memories', { query: 'queue' })
      expect(text).toContain(ids.successor)
      expect(text).not.toContain(ids.superseded)
      expect(await home.json(['memory', 'search', '数据库'])).toHaveLength(1)
      expect(await home.json(['memory', 'search', 'tabs'], folders.clone)).toHaveLength(1)
      expect(await home.json(['memory', 'search', 'Kafka'], folders.clone)).toEqual([])

      const line = JSON.stringify({ id: ids.forgotten, text: FORGOTTEN })
      await box.belay(['memory', 'import', '-'], { input: line })
      expect(await home.exported()).toEqual(home.before.memories)
    })

    test('a turn that began before the upgrade is captured when it ends', async () => {
      await home.sessions.open.stop('The lock expired early, so LOCK_TTL is now 30 seconds.')
      const [turn] = await home.json(['memory', 'search', 'expired early'])
      expect(turn.text).toMatch(/flaky again.*30 seconds/s)
      expect(turn.files).toHaveLength(1)
    })

    test('a lesson holds a call, except in the session that has answered it', async () => {
      expect((await new Session(home.box).shell('git push')).reason).toContain('migration check')
      expect(await home.sessions.open.shell('git push')).toEqual({})
    })

    test('context that was waiting is delivered, once', async () => {
      const { compacted } = home.sessions
      expect((await compacted.shell('ls')).context).toContain('Held over')
      expect(await compacted.shell('ls')).toEqual({})
    })

    test('a note is not asked for where the user has declined', async () => {
      const stopAfterEdit = async (cwd) => {
        const session = new Session(home.box, 'claude-code', { cwd })
        await session.send(session.payload('PostToolUse-edit'))
        return (await session.stop()).context
      }
      expect(await stopAfterEdit(home.folders.project)).not.toContain('gitmem')
      expect(await stopAfterEdit(home.folders.clone)).toContain('gitmem')
    })

    test('a pass is good for one call, and an earlier stop can be passed', async () => {
      const session = new Session(home.box, 'codex')
      expect(await session.shell('rm -rf passed')).toEqual({})
      expect((await session.shell('rm -rf passed')).decision).toBe('deny')
      await home.run(['pass', home.ids.stop])
      expect(await session.shell('rm -rf stopped')).toEqual({})
    })

    test('an account keeps its key, and can still post', async () => {
      const { open } = home.sessions
      const { did, key } = home.before.accounts.find(({ session }) => session === open.id)
      await home.postStatus(await connect(home.box), open, 'Upgraded.')
      await home.run(['identity', 'export', did, 'agent.car'])
      const car = readFileSync(join(home.folders.project, 'agent.car'))
      // The attestation, and a status from each build.
      expect((await verifyRepoCar(car, did, key)).creates).toHaveLength(3)
    })

    test('what was allowed still runs, and what was switched off stays off', async () => {
      const { box, folders } = home
      const session = new Session(box)
      expect((await session.start()).message).toMatch(/^Belay memory: Told the agent of .*$/)
      expect((await session.shell('make --hasty')).reason).toContain('team: No haste.')
      expect((await session.shell('tell')).context).toContain('project hook: session undefined')
      expect(await session.shell('dropdb shop')).toEqual({})

      const editLockFile = (cwd) => {
        const agent = new Session(box, 'claude-code', { cwd })
        const tool_input = { file_path: join(cwd, 'yarn.lock') }
        return agent.send(agent.payload('PreToolUse-edit', { tool_input }))
      }
      expect((await editLockFile(folders.project)).decision).toBe('deny')
      expect(await editLockFile(folders.clone)).toEqual({})
      expect(await editLockFile(folders.switchedOff)).toEqual({})
      await home.run(['on', '--project'], folders.switchedOff)
      expect((await editLockFile(folders.switchedOff)).decision).toBe('deny')
    })

    test("the release's example hooks carry on from their state", async () => {
      const { open } = home.sessions
      const { context } = await open.send(open.payload('PostToolUse-read'))
      expect(context).toContain('Fifty more calls')
      expect((await open.stop()).context).toContain('Run the tests.')
      home.box.write('project/.venv/pyvenv.cfg', '')
      expect((await new Session(home.box).start()).context).toContain('.venv/bin/python')
    })

    test('a note that two clones had saved is forgotten in both', async () => {
      const { clone, secondClone } = home.folders
      const [{ id }] = await home.json(['memory', 'search', 'VAT'], secondClone)
      await home.run(['memory', 'forget', id], secondClone)
      expect(await projectNotes(clone)).toEqual(CLONE_NOTES.slice(0, 2))
    })

    test('memories and switches follow a folder that is then renamed', async () => {
      await new Session(home.box).start()
      const switchedOff = renameForTest(home.folders.switchedOff)
      const agent = new Session(home.box, 'codex', { cwd: switchedOff })
      expect(await agent.shell('deploy --prod')).toEqual({})
      const project = renameForTest(home.folders.project)
      expect(await home.exported(project)).toEqual(home.before.memories)
    })

    test("a deleted folder's memories are listed, and can be linked to another", async () => {
      const { deleted } = home.folders
      const listed = await home.json(['project', 'list'])
      const { handle, memories } = listed.find((each) => each.formerFolders.includes(deleted))
      expect(memories).toBe(1)

      const { call } = await openPage()
      const { id } = (await call('overview')).projects.find(({ label }) => /prototype/.test(label))
      const found = await call('memories', { project: id, query: 'dates' })
      expect(found.items).toMatchObject([{ text: PROTOTYPE_NOTE }])

      const successor = repositoryForTest('successor')
      await home.run(['project', 'link', handle], successor)
      expect(await projectNotes(successor)).toEqual([PROTOTYPE_NOTE])
    })

    test("another repository at a deleted folder's path inherits nothing", async () => {
      expect(await projectNotes(repositoryForTest('prototype'))).toEqual([])
    })

    test("hosts' settings gain new events only through `belay init`, keep their entries, and can be restored", async () => {
      const { box } = home
      const { wires } = JSON.parse(box.read('.belay/installation.json'))
      const files = Object.values(wires).flatMap((list) => list.map(({ file }) => file))
      const settings = () => Object.fromEntries(files.map((path) => [path, box.read(path)]))
      const before = settings()
      expect(Object.keys(wires)).toEqual(expect.arrayContaining(HOSTS))
      await new Session(box).start()
      expect(settings()).toEqual(before)
      const { stdout } = await box.belay(['doctor'])
      expect(stdout).toMatch(/^Claude Code +in part$/m)
      expect(stdout).toMatch(
        /Claude Code, Codex.*: The wiring is incomplete.*\n +Run `belay init`\./,
      )

      const hooks = () => JSON.parse(box.read('.codex/hooks.json')).hooks
      const trusted = hooks()
      await box.init(...HOSTS)
      const added = { PermissionRequest: expect.any(Array), Interrupt: expect.any(Array) }
      expect(hooks()).toEqual({ ...trusted, ...added })

      await home.run(['uninstall'])
      expect(box.read('.claude/settings.json')).toBe('{\r\n\t"model": "opus"\r\n}\r\n')
      expect(box.read('.codex/config.toml')).toBe('# Mine.\nmodel = "gpt"\n')
    })
  })

  test.each(FIRST_RUNS)(
    'loses nothing if its first run, %s, is killed at any write',
    async (_, command) => {
      const killedAt = []
      for (;;) {
        const { exitCode, stderr } = await firstRun(command(), killedAt.length + 1)
        if (exitCode === 0) break
        expect(stderr).toMatch(/^Killed at/)
        killedAt.push(stderr)
        await expectNothingLost().catch((cause) => {
          throw new Error(`Write ${killedAt.length}: ${stderr}`, { cause })
        })
      }
      expect(killedAt).toContain('Killed at COMMIT')
    },
    PATIENCE_MS,
  )

  test("the release's documented programs compile and run", { timeout: PATIENCE_MS }, async () => {
    const box = sandbox()
    for (const { name, text } of releasedExamples()) {
      await checkTypes(box, box.write(`typed/${name}`, text), name)
    }
    await runExamples(box, releasedDocBlocks(), {})
  })
})
