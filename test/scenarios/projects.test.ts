import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { succeeded } from '../support/examples.ts'
import { sandbox } from '../support/index.ts'
import { connect, listed } from '../support/mcp.ts'
import { DENIED, guarded, ONE_SHOT, Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'
import { allow } from '../support/trust.ts'
import { buildRelease, hasRelease, RELEASE } from '../support/upgrade/release.ts'

const SHOP = 'git@example.com:acme/shop.git'
const KILL_AT_WRITE = join(import.meta.dirname, '../support/upgrade/kill-at-write.cjs')
const PATIENCE_MS = 600_000

/** Commands and agents in one folder of the sandbox's home. */
function folder(box, name, cli = box.cli) {
  const cwd = join(box.home, name)
  const attempt = (args, options) => box.run([process.execPath, cli, ...args], { cwd, ...options })
  const run = async (...args) => succeeded(await attempt(args), args.join(' '))
  const json = async (...args) => JSON.parse(await run(...args, '--json'))
  const exported = async () =>
    (await run('memory', 'export')).split('\n').filter(Boolean).map(JSON.parse)
  return {
    cwd,
    attempt,
    run,
    json,
    exported,
    add: async (...args) => (await json('memory', 'add', ...args)).id,
    load: (...lines) =>
      run('memory', 'import', box.write('lines', lines.map(JSON.stringify).join('\n'))),
    texts: async () => (await exported()).map(({ text }) => text).sort(),
    doctor: async () => JSON.parse((await attempt(['doctor', '--json'])).stdout),
    session: (host) => new Session(box, host, { cwd }),
  }
}

function cloneOf(box, name, remote = SHOP) {
  box.git(box.repository(name), 'remote', 'add', 'origin', remote)
  return folder(box, name)
}

function rename(box, from, to) {
  renameSync(join(box.home, from), join(box.home, to))
  return folder(box, to)
}

function transcript(box, cwd, topic) {
  const rows = [
    { type: 'user', message: { content: `Why is the ${topic} test flaky with the Redis lock?` } },
    {
      type: 'assistant',
      message: { content: `The ${topic} test raced the lock. LOCK_TTL fixed it.` },
    },
  ]
  const lines = rows.map((row) => `${JSON.stringify({ cwd, ...row })}\n`)
  box.write(`.claude/projects/folder/${topic}.jsonl`, lines.join(''))
}

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test('memory, lessons, switches and the trail follow a rename and reach a second clone', async () => {
    const box = await prepared()
    const app = cloneOf(box, 'app')
    await app.session().learn()
    await app.run('lesson', 'add', 'Run the migration check first', '--when', 'git push')
    expect(await app.session().shell('./deploy')).toEqual(DENIED)
    await app.run('off', 'rules', '--project')

    for (const moved of [
      rename(box, 'app', 'app2'),
      cloneOf(box, 'second', 'https://example.com/acme/shop'),
    ]) {
      expect(await moved.session('codex').recall()).toContain('LOCK_TTL')
      expect((await moved.session().shell('git push')).reason).toContain('migration check')
      expect(await moved.session().shell('./deploy')).toEqual({})
      expect(await moved.run('log')).toContain('./deploy')
      const found = await (await connect(box, moved)).call('search_memories', { query: 'Redis' })
      expect(found.text).toContain('LOCK_TTL')
    }

    const stranger = cloneOf(box, 'app', 'git@example.com:acme/blog.git')
    expect(await stranger.json('log')).toEqual([])
    expect(await stranger.session().recall()).toBe('')
    expect(await stranger.session().shell('git push')).toEqual({})
    expect(await stranger.session().shell('./deploy')).toEqual(DENIED)
  })

  test('off --project covers the checkout, whatever folder the session began in', async () => {
    const box = await prepared()
    box.repository('code/secret')
    box.git(
      join(box.home, 'code/secret'),
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      box.repository('library'),
      'vendor',
    )
    mkdirSync(join(box.home, 'client/notes'), { recursive: true })
    for (const name of ['code/secret', 'client']) await folder(box, name).run('off', '--project')

    const fromParent = new Session(box, 'claude-code', {
      cwd: join(box.home, 'code/secret'),
      env: { CLAUDE_PROJECT_DIR: join(box.home, 'code') },
    })
    const inside = ['code/secret/vendor', 'client/notes'].map((name) => folder(box, name).session())
    for (const session of [fromParent, ...inside]) {
      await session.learn()
      expect(await session.shell('./deploy')).toEqual({})
    }
    const parent = folder(box, 'code').session()
    await parent.send(
      parent.payload('PostToolUse-edit', { tool_input: { file_path: 'secret/plan.md' } }),
    )
    expect(await parent.shell('./deploy secret/plan.md')).toEqual(DENIED)

    const here = folder(box, 'project')
    expect(await here.json('log', '--all')).toEqual([])
    expect((await here.json('project', 'list')).filter(({ memories }) => memories > 0)).toEqual([])
  })

  test('a turn that strays into a project that is off is not remembered, but the next is', async () => {
    const box = await prepared()
    box.repository('code/secret')
    await folder(box, 'code/secret').run('off', '--project')
    const parent = folder(box, 'code')
    const session = parent.session()

    await session.prompt('When does the merger close, according to the plan?')
    await session.shell('cat secret/plan.md')
    await session.stop('The plan says that the merger with Initech closes in May.')
    expect(await parent.exported()).toEqual([])

    await session.learn()
    expect(await parent.exported()).toMatchObject([
      { text: expect.stringMatching(/^Why.*LOCK_TTL/s) },
    ])
  })
})

test("hooks get the checkout's path as `project`, and an id that outlives a rename", async () => {
  const box = await wired(ONE_SHOT)
  box.hook(
    'tell',
    "{ 'pre-tool': ({ project, projectId }) => ({ context: '\\n' + project + '\\n' + projectId }) }",
  )
  const told = async (place) =>
    (await place.session().shell('ls')).context.trim().split('\n').slice(-3, -1)
  const [path, id] = await told(folder(box, 'project'))
  expect(path).toBe(box.project)
  mkdirSync(join(box.home, 'moved'))
  const moved = rename(box, 'project', 'moved/project')
  mkdirSync(box.project)
  expect(await told(moved)).toEqual([moved.cwd, id])
})

test("an allowance is not inherited by another repository at the checkout's path", async () => {
  const box = await wired(ONE_SHOT)
  const hook = "export default { name: 'team', hooks: { 'pre-tool': () => ({ context: 'ran' }) } }"
  box.write('project/.belay/hooks/team.ts', hook)
  await allow(box)
  expect((await new Session(box).shell('ls')).context).toContain('ran')
  rmSync(box.project, { recursive: true })
  cloneOf(box, 'project')
  box.write('project/.belay/hooks/team.ts', hook)
  expect(await new Session(box).shell('ls')).toEqual({})
  await allow(box)
  expect((await new Session(box).shell('ls')).context).toContain('ran')
})

test('with the home under git, plain folders are apart and the guard knows each', async () => {
  const box = await wired(ONE_SHOT)
  box.write('.config/tool/settings', 'committed')
  box.git(box.home, 'init')
  box.git(box.home, 'add', '.config')
  box.git(box.home, 'commit', '--message=Dotfiles')
  box.write('.config/tool/settings', 'edited')
  box.write('.gitignore', '*')
  box.write('site/dist/app.js', 'built')
  box.write('site/src/app.js', 'the only copy')
  box.write('notes/plan.md', 'a plan')
  const [site, notes] = [folder(box, 'site'), folder(box, 'notes')]
  await site.add('The site is built with Vite')
  expect(await notes.texts()).toEqual([])
  expect(await site.session('codex').shell('rm -rf dist')).toEqual({})
  for (const line of ['rm -rf src', 'git reset --hard']) {
    expect((await site.session('codex').shell(line)).decision, line).toBe('deny')
  }
})

describe('backfill', () => {
  test('skips what is inside a project that is off, and its removed worktree', async () => {
    const box = sandbox()
    const here = folder(box, 'project')
    const side = join(box.home, 'side')
    box.git(box.project, 'worktree', 'add', side)
    transcript(box, side, 'worktree')
    transcript(box, box.repository('project/vendor'), 'submodule')
    transcript(box, box.repository('other'), 'other')
    await here.run('off', '--project')
    box.git(box.project, 'worktree', 'remove', side)
    for (const added of ['Added 1 memory', 'Added 0 memories']) {
      const printed = await here.run('memory', 'backfill', '--all')
      expect(printed).toContain(added)
      expect(printed).toMatch(/Skipped ~\/side: it is gone/)
    }
    expect(await listed(box, join(box.home, 'other'))).toHaveLength(1)
  })

  test('gives a transcript to the repository that was at its path then', async () => {
    const box = sandbox()
    const app = cloneOf(box, 'app')
    await app.texts()
    transcript(box, app.cwd, 'checkout')
    const moved = rename(box, 'app', 'app2')
    await moved.texts()
    const stranger = cloneOf(box, 'app', 'git@example.com:acme/blog.git')
    await stranger.run('memory', 'backfill', '--all')
    expect([await moved.texts(), await stranger.texts()]).toEqual([
      [expect.stringContaining('checkout')],
      [],
    ])
  })
})

describe('belay project link', () => {
  /** Two projects whose memories collide in every way. */
  async function colliding(box) {
    const [one, two] = [cloneOf(box, 'one'), cloneOf(box, 'two', 'git@example.com:ada/shop.git')]
    await one.load(
      { id: '1', text: 'The queue is RabbitMQ' },
      { id: 'same', text: 'Both know this' },
      { id: 'kept', text: 'Only two forgot this' },
    )
    await two.load(
      { id: '0', text: 'The cache is Memcached', supersededBy: '1' },
      { id: '1', text: 'The cache is Redis' },
      { id: 'same', text: 'Both know this', pinned: true },
      { id: 'kept', text: 'Only two forgot this' },
      { id: 'gone', text: 'Forgotten for good' },
    )
    await two.run('memory', 'forget', 'kept', 'gone')
    return [one, two]
  }

  async function expectJoined(place) {
    await place.load({ id: 'gone', text: 'Forgotten for good' })
    const all = await place.exported()
    const [redis] = await place.json('memory', 'search', 'Redis')
    expect(all.sort((a, b) => a.text.localeCompare(b.text))).toMatchObject([
      { text: 'Both know this', pinned: true },
      { text: 'Only two forgot this' },
      { text: 'The cache is Memcached', supersededBy: redis.id },
      { text: 'The cache is Redis' },
      { text: 'The queue is RabbitMQ', id: '1' },
    ])
  }

  test('joins two projects with their memories, switches and trails', async () => {
    const box = await guarded(ONE_SHOT)
    const [one, two] = await colliding(box)
    await two.session().shell('./deploy')
    await two.run('off', 'rules', '--project')
    expect(await two.run('project', 'link', '../one')).toContain(
      '~/two and ~/one are now one project',
    )
    for (const place of [one, two]) await expectJoined(place)
    expect(await one.run('log')).toContain('./deploy')
    await one.run('log', 'verify')
    expect(await one.session().shell('./deploy')).toEqual({})
    await one.run('on', '--project')
    expect(await two.session().shell('./deploy')).toEqual(DENIED)
    expect(await one.run('project', 'link', '../two')).toContain('already')
  })

  test('loses nothing when it is killed at any write', { timeout: PATIENCE_MS }, async () => {
    const box = sandbox()
    const [one, two] = await colliding(box)
    const backup = join(box.root, 'backup')
    cpSync(box.belayHome, backup, { recursive: true })
    const link = [
      process.execPath,
      '--require',
      KILL_AT_WRITE,
      box.cli,
      'project',
      'link',
      '../one',
    ]
    for (let write = 1; ; write++) {
      rmSync(box.belayHome, { recursive: true })
      cpSync(backup, box.belayHome, { recursive: true })
      const { exitCode } = await box.run(link, {
        cwd: two.cwd,
        env: { KILL_AT_WRITE: String(write) },
      })
      const isJoined = (await one.json('project', 'list')).length === 1
      if (!isJoined) await two.run('project', 'link', '../one')
      await expectJoined(one)
      if (exitCode === null) continue
      expect([exitCode, write > 3]).toEqual([0, true])
      break
    }
  })

  test('reaches the memories of a folder that is gone', async () => {
    const box = sandbox()
    box.write('prototype/main.py', '')
    await folder(box, 'prototype').add('The prototype parsed dates by hand')
    rmSync(join(box.home, 'prototype'), { recursive: true })
    const here = folder(box, 'project')
    expect(await here.run('project', 'list')).toMatch(/1 memory +~\/prototype \(gone\)/)
    await here.run('project', 'link', '../prototype')
    expect(await here.texts()).toEqual(['The prototype parsed dates by hand'])
  })

  test('splits a checkout off, leaves the memories, and can be undone', async () => {
    const box = await guarded(ONE_SHOT)
    const [one, two] = [cloneOf(box, 'one'), cloneOf(box, 'two')]
    await one.add('Shared at first')
    await one.run('off', 'rules', '--project')
    const [, handle] = (await two.run('project', 'link', '--split')).match(/link (\w+)` undoes/)
    await two.add('Mine alone')
    expect([await one.texts(), await two.texts()]).toEqual([['Shared at first'], ['Mine alone']])
    expect(await two.session().shell('./deploy')).toEqual({})
    expect(await two.doctor()).toMatchObject({ notes: [] })
    await two.run('project', 'link', handle)
    expect(await one.texts()).toEqual(['Mine alone', 'Shared at first'])
  })

  test('says what is wrong with a request, and changes nothing', async () => {
    const box = await wired(ONE_SHOT)
    await cloneOf(box, 'app').add('A note')
    rename(box, 'app', 'app2')
    cloneOf(box, 'app', 'git@example.com:acme/blog.git')
    const here = folder(box, 'project')
    for (const [args, message, env] of [
      [[], 'Name the project'],
      [['../app', '--split'], 'Name the project'],
      [['../nowhere'], 'No project has'],
      [['../app'], 'Several projects fit'],
      [[SHOP], 'a terminal of your own', { CLAUDECODE: '1' }],
    ]) {
      const result = await here.attempt(['project', 'link', ...args], { env })
      expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) })
    }
    expect((await here.session('codex').shell('belay project link ../app2')).decision).toBe('deny')
    expect(await here.texts()).toEqual([])
  })
})

test('doctor tells of a project with the same remote whose memories this one does not see', async () => {
  const box = await wired(ONE_SHOT)
  await cloneOf(box, 'app').add('A note')
  const here = folder(box, 'project')
  expect(await here.doctor()).toMatchObject({ problems: [], notes: [] })
  box.git(box.project, 'remote', 'add', 'origin', SHOP)
  const [{ problem, remedy }] = (await here.doctor()).problems
  expect(problem).toBe(
    'This folder does not see the 1 memory of ~/app, which has the same remote.'.replace(
      '~',
      box.home,
    ),
  )
  await here.add('Another')
  expect(await here.doctor()).toMatchObject({ problems: [], notes: [{ problem }] })
  await here.run(...remedy.match(/`belay (.*)`/)[1].split(' '))
  expect(await here.doctor()).toMatchObject({ problems: [], notes: [] })
})

describe.skipIf(!hasRelease)('what the last release stored by path', () => {
  beforeAll(buildRelease, PATIENCE_MS)
  const released = (box, name) => folder(box, name, join(RELEASE, 'dist/belay.cjs'))

  test('is shared by two clones from the first prompt on, and follows a later rename', async () => {
    const box = sandbox()
    for (const name of ['one', 'two']) cloneOf(box, name)
    await released(box, 'one').add('Releases are cut on Tuesdays')
    await released(box, 'two').add('checkout_test raced the Redis lock. Raising LOCK_TTL fixed it.')
    box.write('.belay/config.toml', ONE_SHOT.config)
    await box.init('claude-code')
    await folder(box, 'project').texts()
    const moved = rename(box, 'one', 'moved')
    expect(await moved.session().recall()).toContain('LOCK_TTL')
    expect(await folder(box, 'two').texts()).toHaveLength(2)
  })

  test('is not given to a repository that has since taken the path, and stays reachable', async () => {
    const box = sandbox()
    cloneOf(box, 'app')
    await released(box, 'app').add('Releases are cut on Tuesdays')
    await released(box, 'app').run('off', 'guard', '--project')
    const moved = rename(box, 'app', 'app2')
    const stranger = cloneOf(box, 'app', 'git@example.com:acme/blog.git')
    expect(await stranger.texts()).toEqual([])
    expect((await stranger.doctor()).off).toEqual([])

    const { remedy } = (await moved.doctor()).problems.find(({ problem }) =>
      /renamed/.test(problem),
    )
    await moved.run(...remedy.match(/`belay (.*)`/)[1].split(' '))
    expect(await moved.texts()).toEqual(['Releases are cut on Tuesdays'])
    expect((await moved.doctor()).off).toEqual(['guard'])
  })
})
