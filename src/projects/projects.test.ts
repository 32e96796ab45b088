import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { Sandbox } from '../../test/support/sandbox.ts'
import { saveSwitches } from '../config/switches.ts'
import { type Home, homeAt } from '../system/home.ts'
import { checkoutOf, placeOf } from '../system/project.ts'
import { identify } from './identify.ts'
import { checkoutKeyOf, idsOf, projectIdOf } from './index.ts'
import { inspectPath } from './inspect.ts'
import { projectLabelOf } from './list.ts'
import { loadRegistry, saveEntries } from './registry.ts'
import { switchedOff } from './switches.ts'

const SHOP = 'git@example.com:acme/shop.git'
const BLOG = 'https://example.com/acme/blog'

let box: Sandbox
let home: Home

beforeEach(() => {
  box = new Sandbox('')
  home = homeAt(box.belayHome)
  vi.stubEnv('HOME', box.home)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(box.root, { recursive: true })
  })
})

const at = (name) => join(box.home, name)
const idOf = (name) => projectIdOf(home, placeOf(at(name)))
const git = (name, ...args) => box.git(at(name), ...args)

function repository(name, remote) {
  box.repository(name)
  if (remote) git(name, 'remote', 'add', 'origin', remote)
}

function clone(from, name, remote) {
  git('.', 'clone', '--quiet', `file://${at(from)}`, name)
  if (remote) git(name, 'remote', 'set-url', 'origin', remote)
}

function empty(name) {
  git('.', 'init', '--quiet', name)
}

/** Puts a script in git's place, which notes each start before it does `then`. */
function replaceGit(then) {
  const script = `#!/bin/sh\necho >> '${at('starts')}'\n${then}\n`
  chmodSync(box.write('bin/git', script), 0o755)
  box.write('.belay/installation.json', JSON.stringify({ path: at('bin'), wires: {} }))
  return () => (existsSync(at('starts')) ? box.read('starts').length : 0)
}

describe.each([
  ['with a remote', (name, other) => repository(name, other ? BLOG : SHOP)],
  [
    'with no remote',
    (name, other) => {
      empty(name)
      git(name, 'commit', '--allow-empty', `--message=${other ? 'Blog' : 'Shop'}`)
    },
  ],
  ['with no commit', (name) => empty(name)],
])('a repository %s', (_, make) => {
  test('is the same project after a rename, and what takes its place is another', async () => {
    make('app')
    const id = await idOf('app')
    renameSync(at('app'), at('app2'))
    mkdirSync(at('app'))
    expect(await idOf('app')).not.toBe(id)
    make('app', true)
    expect(await idOf('app')).not.toBe(id)
    expect(await idOf('app2')).toBe(id)
    expect(projectLabelOf(home, id)).toBe(at('app2'))
  })

  test('leaves nothing to one that is made at its path, on whatever inode', async () => {
    make('app')
    const id = await idOf('app')
    const key = checkoutKeyOf(home, placeOf(at('app')))
    rmSync(at('app'), { recursive: true })
    make('app', true)
    expect(checkoutKeyOf(home, placeOf(at('app')))).not.toBe(key)
    expect(idsOf(home, await idOf('app'))).not.toContain(id)
  })

  test('stays the same through every change of its remotes', async () => {
    make('app')
    repository('blog', BLOG)
    const [id, blog] = [await idOf('app'), await idOf('blog')]
    for (const change of [
      ['add', 'mine', BLOG],
      ['rename', 'mine', 'theirs'],
      ['set-url', 'theirs', 'https://example.com/other'],
      ['remove', 'theirs'],
    ]) {
      git('app', 'remote', ...change)
      expect([await idOf('app'), await idOf('blog')]).toEqual([id, blog])
    }
  })
})

describe('one project', () => {
  test('is the clones of a remote, however it is spelled or named, shallow or not', async () => {
    repository('app', SHOP)
    clone('app', 'https', 'https://ada:secret@example.com/Acme/shop/')
    git('.', 'clone', '--depth=1', '--origin=upstream', `file://${at('app')}`, 'shallow')
    git('shallow', 'remote', 'set-url', 'upstream', 'ssh://git@example.com:22/acme/shop')
    const id = await idOf('app')
    expect([await idOf('https'), await idOf('shallow')]).toEqual([id, id])
    expect(box.read(home.projects)).not.toContain('secret')
    expect(checkoutKeyOf(home, placeOf(at('https')))).not.toBe(
      checkoutKeyOf(home, placeOf(at('app'))),
    )
  })

  test('is a checkout and a clone of the remote that it was given later', async () => {
    const id = await idOf('project')
    git('project', 'remote', 'add', 'origin', SHOP)
    clone('project', 'later', SHOP)
    expect(await idOf('later')).toBe(id)
  })

  test('is a checkout, its worktrees and a clone made from its folder', async () => {
    repository('app', SHOP)
    git('app', 'worktree', 'add', '../side')
    clone('app', 'local')
    const id = await idOf('local')
    expect([await idOf('side'), await idOf('app')]).toEqual([id, id])
  })

  test('is the clones of a bare repository, and not those of its fork', async () => {
    for (const bare of ['shop.git', 'fork.git']) git('.', 'clone', '--bare', 'project', bare)
    clone('shop.git', 'one')
    clone('shop.git', 'two', '../shop')
    clone('fork.git', 'fork')
    expect(await idOf('two')).toBe(await idOf('one'))
    expect(await idOf('fork')).not.toBe(await idOf('one'))
  })

  test('is a folder, the repository that it becomes, and a copy of that', async () => {
    mkdirSync(at('app'))
    const id = await idOf('app')
    empty('app')
    expect(await idOf('app')).toBe(id)
    git('app', 'commit', '--allow-empty', '--message=First')
    expect(await idOf('app')).toBe(id)
    cpSync(at('app'), at('copy'), { recursive: true })
    expect(await idOf('copy')).toBe(id)
  })

  test('is two clones that two processes register at once', async () => {
    repository('app', SHOP)
    clone('app', 'second', SHOP)
    const decided = ['app', 'second'].map((name) =>
      identify(loadRegistry(home), inspectPath(at(name))),
    )
    expect(decided[0].location.id).not.toBe(decided[1].location.id)
    saveEntries(home, decided)
    expect(await idOf('second')).toBe(await idOf('app'))
  })
})

describe('two projects', () => {
  test('are a repository and its fork', async () => {
    repository('app', SHOP)
    clone('app', 'fork', 'git@example.com:ada/shop.git')
    expect(await idOf('fork')).not.toBe(await idOf('app'))
  })

  test('are two repositories begun from one template', async () => {
    clone('project', 'first', SHOP)
    const id = await idOf('first')
    git('first', 'remote', 'set-url', 'origin', BLOG)
    clone('project', 'second', SHOP)
    expect(await idOf('second')).not.toBe(id)
  })

  test('are a folder outside git and a repository cloned to its path', async () => {
    mkdirSync(at('app'))
    const id = await idOf('app')
    rmSync(at('app'), { recursive: true })
    // A file's time may lag the clock by a tick.
    await sleep(50)
    repository('app', SHOP)
    expect(await idOf('app')).not.toBe(id)
  })

  test('are two plain folders in a home that is under git', async () => {
    empty('.')
    for (const name of ['notes', 'drafts']) mkdirSync(at(name))
    expect(placeOf(at('notes'))).toEqual({ project: at('notes'), worktree: at('notes') })
    expect(checkoutOf(at('notes'))).toBe(box.home)
    expect(new Set([await idOf('notes'), await idOf('drafts'), await idOf('.')]).size).toBe(3)
  })
})

describe('an event', () => {
  test('starts git once for a repository with no remote, and never for one that has one', async () => {
    const starts = replaceGit('exec /usr/bin/git "$@"')
    repository('app', SHOP)
    await idOf('app')
    expect(starts()).toBe(0)
    await idOf('project')
    const registry = box.read(home.projects)
    git('project', 'commit', '--allow-empty', '--message=More')
    for (const name of ['app', 'project', 'project']) await idOf(name)
    expect(starts()).toBe(1)
    expect(box.read(home.projects)).toBe(registry)
  })

  test('goes on without a git that hangs, and does not ask it again', async () => {
    const starts = replaceGit('exec /bin/sleep 600')
    expect(await idOf('project')).toBe(await idOf('project'))
    expect(starts()).toBe(1)
  })

  test('goes on when the registry cannot be written', async () => {
    mkdirSync(home.projects, { recursive: true })
    const id = await idOf('project')
    renameSync(at('project'), at('moved'))
    expect(await idOf('moved')).toBe(id)
  })

  test('loses only the damaged lines of the registry', async () => {
    const id = await idOf('project')
    appendFileSync(home.projects, '\r\n{"location":7}\r\n\0\0{"locat')
    renameSync(at('project'), at('moved'))
    expect(await idOf('moved')).toBe(id)
    expect(loadRegistry(home).byPath.has(at('moved'))).toBe(true)
    expect(loadRegistry(home).isDamaged).toBe(true)
  })
})

describe("a project's switch", () => {
  async function switchOff(name) {
    saveSwitches(home, { [await idOf(name)]: ['all'] })
  }
  const offIn = (name) => switchedOff(home, { cwd: at(name) })
  const offFor = (tool) => switchedOff(home, { cwd: box.home, tool: { paths: [], ...tool } })

  test('covers its folders, submodules, worktrees and clones, and nothing else', async () => {
    repository('app', SHOP)
    repository('app/vendor/library', BLOG)
    repository('app-two')
    await switchOff('app')
    git('app', 'worktree', 'add', '../side')
    clone('app', 'second', SHOP)
    for (const name of ['app/src', 'app/vendor/library/src', 'side', 'second/src']) {
      expect(offIn(name), name).toEqual(['all'])
    }
    for (const name of ['.', 'app-two']) expect(offIn(name), name).toEqual([])
  })

  test('covers what is below a folder outside git', async () => {
    mkdirSync(at('client/notes'), { recursive: true })
    repository('client/app')
    await switchOff('client')
    expect([offIn('client/notes'), offIn('client/app')]).toEqual([['all'], ['all']])
  })

  test('in the home folder does not reach the repositories below it', async () => {
    await switchOff('.')
    expect([offIn('notes'), offIn('project')]).toEqual([['all'], []])
  })

  test('covers a call from outside that names only its files', async () => {
    await switchOff('project')
    expect(offFor({ paths: [at('project/plan.md')] })).toContain('all')
  })

  test('leaves the guard on for a call that only mentions it, and stops the record', async () => {
    await switchOff('project')
    const shell = (command) => offFor({ command })
    expect(offFor({ paths: [at('project/plan.md'), at('.bashrc')] })).toEqual(['memory', 'audit'])
    expect(shell('rm -rf Documents project/x')).toEqual(['memory', 'audit'])
    expect(shell('cd project && make')).toEqual(['memory', 'audit'])
    expect(shell('ls Documents')).toEqual([])
  })
})
