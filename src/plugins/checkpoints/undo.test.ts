import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.ts'
import { contentsOf } from '../../../test/support/work.ts'
import { sampleEvent } from '../../core/sample.ts'
import { DAY_MS, MINUTE_MS } from '../../core/time.ts'
import { analyse } from '../../shell/index.ts'
import { Store } from '../../store/store.ts'
import { homeAt } from '../../system/home.ts'
import { findCall } from './calls.ts'
import { checkpointsOf } from './context.ts'
import { spaceUsed } from './copies.ts'
import { afterCall, beforeCall } from './follow.ts'
import { Tracer } from './owners/tracer.ts'
import { dropExpired } from './prune.ts'
import { openCheckpoints } from './tables.ts'
import { Tree, withTree } from './tree.ts'
import { chooseCalls } from './undo/choose.ts'
import { carryOutUndo } from './undo/index.ts'

afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

function workTree(files) {
  const root = scratch(files)
  const home = homeAt(scratch())
  const store = new Store(home.root)
  onTestFinished(() => store.close())
  const context = checkpointsOf({ home, store })
  return {
    root,
    context,
    async call(effect, { command = 'make', ...result } = {}) {
      const event = sampleEvent('pre-tool', { id: randomUUID(), cwd: root, command })
      Object.assign(event, { worktree: root }).tool.id = event.id
      event.tool.commands = analyse(command, { cwd: root, home: '/' })
      await beforeCall(event, context)
      effect()
      await afterCall({ ...event, ...result }, context)
    },
    undo: (id) =>
      withTree(context, root, (tree) => {
        const calls = id ? [findCall(tree, id)] : chooseCalls(tree, { paths: [] })
        return carryOutUndo(tree, calls, [])
      }),
  }
}

const path = fc
  .array(fc.constantFrom('a', 'A', 'a.b', 'ü 1', '-\n'), { minLength: 1, maxLength: 3 })
  .map((names) => join(...names))

const operation = fc.record({
  kind: fc.constantFrom('write', 'write', 'append', 'remove', 'rename', 'chmod', 'link', 'folder'),
  path,
  other: path,
  bytes: fc.uint8Array({ maxLength: 4 }),
  mode: fc.constantFrom(0o700, 0o755, 0o750, 0o777),
})

function perform(root, { kind, path, other, bytes, mode }) {
  const [here, there] = [join(root, path), join(root, other)]
  const operations = {
    write: () => fs.writeFileSync(here, bytes),
    append: () => fs.appendFileSync(here, bytes),
    remove: () => fs.rmSync(here, { recursive: true }),
    rename: () => fs.renameSync(there, here),
    chmod: () => fs.chmodSync(here, mode),
    link: () => fs.symlinkSync(there, here),
    folder: () => fs.mkdirSync(here),
  }
  try {
    fs.mkdirSync(dirname(here), { recursive: true })
    operations[kind]()
  } catch {
    // Many of them do not fit what is there, which is as good as doing nothing.
  }
}

test('undo restores every byte and mode, call by call, and can itself be undone', async () => {
  const operations = fc.array(operation, { maxLength: 12, size: 'max' })
  const calls = fc.array(operations, { minLength: 1, maxLength: 3 })
  const property = fc.asyncProperty(operations, calls, async (byUser, byAgent) => {
    const { root, call, undo } = workTree()
    for (const each of byUser) perform(root, each)
    const states = [contentsOf(root)]
    for (const operations of byAgent) {
      await call(() => {
        for (const each of operations) perform(root, each)
      })
      if (JSON.stringify(contentsOf(root)) !== JSON.stringify(states[0])) {
        states.unshift(contentsOf(root))
      }
    }

    const undos = []
    for (const earlier of states.slice(1)) {
      const { id, left } = await undo()
      expect(left).toEqual([])
      expect(contentsOf(root)).toEqual(earlier)
      undos.unshift(id)
    }
    for (const id of undos) await undo(id)
    expect(contentsOf(root)).toEqual(states[0])
  })
  await fc.assert(property, { numRuns: 80 })
})

test('a checkpoint that fails at any write leaves the next one right', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 600 }, (_, n) => [`d${n % 7}/e${n % 3}/f${n}`, `text ${n}`]),
  )
  for (const failingWrite of [1, 2, 3]) {
    const { root, call, undo } = workTree(files)
    const { save } = Tree.prototype
    let writes = 0
    const spy = vi.spyOn(Tree.prototype, 'save').mockImplementation(function (rows, alongside) {
      return save.call(this, rows, () => {
        alongside()
        if (++writes === failingWrite) throw new Error('database or disk is full')
      })
    })
    await expect(call(() => undefined)).rejects.toThrow('full')
    spy.mockRestore()

    const before = contentsOf(root)
    await call(() => fs.rmSync(join(root, 'd3'), { recursive: true }))
    await undo()
    expect(contentsOf(root)).toEqual(before)
  }
})

describe('a file that the user saves while a call is open', () => {
  const FILES = { 'agent.ts': 'old', 'user.ts': 'old' }
  const save = (root, name) => fs.writeFileSync(join(root, name), 'new')
  const textsIn = (root) =>
    Object.keys(FILES).map((name) => fs.readFileSync(join(root, name), 'utf8'))

  /** A call that is announced a minute before its files are written, and ends a minute after. */
  async function slowCall({ call }, effect, result) {
    const now = Date.now()
    vi.useFakeTimers({ toFake: ['Date'], now: now - MINUTE_MS })
    await call(() => {
      effect()
      vi.setSystemTime(now + MINUTE_MS)
    }, result)
  }

  test.each([
    'sed -i s/old/new/ agent.ts',
    'cd . && echo new > agent.ts',
    'cp /a agent.ts; touch new.ts',
  ])('stays if the call is %s', async (command) => {
    const { root, call, undo } = workTree(FILES)
    await call(() => ['user.ts', 'agent.ts'].map((name) => save(root, name)), { command })
    expect((await undo()).left).toMatchObject([{ path: join(root, 'user.ts'), cause: 'unsure' }])
    expect(textsIn(root)).toEqual(['old', 'new'])
  })

  test.each(['cp ../agent.ts .', 'sed -i s/a/b/ $FILE', 'ls | xargs touch', 'echo > "$FILE"'])(
    'is not assumed of the file that %s writes',
    async (command) => {
      const { root, call, undo } = workTree(FILES)
      await call(() => save(root, 'agent.ts'), { command })
      expect((await undo()).left).toEqual([])
      expect(textsIn(root)).toEqual(['old', 'old'])
    },
  )

  test('stays if it was saved midway, and the call before is not undone in its place', async () => {
    const work = workTree(FILES)
    await work.call(() => save(work.root, 'agent.ts'))
    await slowCall(work, () => save(work.root, 'user.ts'))
    expect((await work.undo()).left).toMatchObject([{ cause: 'unsure' }])
    expect(textsIn(work.root)).toEqual(['new', 'new'])
  })

  test("is the user's to the guard, unless it is new and may be a program's report", async () => {
    const work = workTree(FILES)
    const names = ['user.ts', 'report.json']
    await slowCall(work, () => names.map((name) => save(work.root, name)))
    const owners = await withTree(work.context, work.root, (tree) => {
      const tracer = new Tracer(tree, sampleEvent('pre-tool', { cwd: work.root }))
      return Promise.all(names.map((name) => tracer.ownerOfFile(join(work.root, name))))
    })
    expect(owners).toEqual([{ is: 'user' }, { is: 'session' }])
  })

  test('is not assumed of a file that a slow call names', async () => {
    const work = workTree(FILES)
    const command = 'prettier --write agent.ts && npm test'
    await slowCall(work, () => save(work.root, 'agent.ts'), { command })
    expect((await work.undo()).left).toEqual([])
    expect(textsIn(work.root)).toEqual(['old', 'old'])
  })

  test('is not assumed of the old files in a folder that a script moves', async () => {
    const { root, call, undo } = workTree({})
    fs.mkdirSync(join(root, 'old'))
    save(root, 'old/a.ts')
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + MINUTE_MS })
    await call(() => fs.renameSync(join(root, 'old'), join(root, 'new')), { durationMs: 100 })
    expect((await undo()).left).toEqual([])
    expect(fs.readdirSync(root)).toEqual(['old'])
  })

  test.each([
    ['before the call was approved', { durationMs: 100 }, 6],
    ['in a burst while it ran', {}, 0],
  ])('six files written %s', async (_, result, left) => {
    const work = workTree(FILES)
    await slowCall(work, () => [...'abcdef'].map((name) => save(work.root, name)), result)
    expect((await work.undo()).left).toHaveLength(left)
  })
})

test('the store grows with the changes, and empties when they expire', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`f${n}`, `text ${n}\n`.repeat(1000)]),
  )
  const { root, context, call } = workTree(files)
  await call(() => undefined)
  const database = await openCheckpoints(context.store)
  const first = spaceUsed(database)
  for (let n = 0; n < 50; n++) await call(() => fs.writeFileSync(join(root, 'f0'), `edit ${n}`))
  expect(spaceUsed(database) - first).toBeLessThan(50 * 2000)

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 13 * DAY_MS })
  await dropExpired(context)
  expect(database.all('SELECT 1 FROM changes')).toHaveLength(50)
  vi.setSystemTime(Date.now() + 2 * DAY_MS)
  fs.writeFileSync(context.home.config, '[checkpoints]\nkeep_days = "30"')
  await dropExpired(checkpointsOf(context))
  expect(database.all('SELECT 1 FROM changes')).toHaveLength(50)
  await dropExpired(context)
  for (const table of ['copies', 'changes', 'calls', 'files', 'trees']) {
    expect(database.all(`SELECT 1 FROM ${table}`), table).toEqual([])
  }
})
