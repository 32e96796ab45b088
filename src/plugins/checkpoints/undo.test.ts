import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../../test/support/scratch.ts'
import { contentsOf } from '../../../test/support/work.ts'
import { sampleEvent } from '../../core/sample.ts'
import { DAY_MS } from '../../core/time.ts'
import { Store } from '../../store/store.ts'
import { homeAt } from '../../system/home.ts'
import { findCall } from './calls.ts'
import { checkpointsOf } from './context.ts'
import { spaceUsed } from './copies.ts'
import { afterCall, beforeCall } from './follow.ts'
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
    async call(effect) {
      const event = sampleEvent('pre-tool', { id: randomUUID(), cwd: root, command: 'make' })
      Object.assign(event, { worktree: root }).tool.id = event.id
      await beforeCall(event, context)
      effect()
      await afterCall(event, context)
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
