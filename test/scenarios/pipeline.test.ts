// The order of an event's stages: the guard waits for nothing, and a stopped event spends nothing.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { snapshot } from '../support/files.ts'
import { lock } from '../support/lock.ts'
import { listed } from '../support/mcp.ts'
import { eventually, startServer } from '../support/processes.ts'
import { Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'

const FS = "import * as fs from 'node:fs'"
const GUARD_DENIAL = { decision: 'deny', reason: expect.stringMatching(/^guard: .*draft\.ts/m) }
const BLOCKS_SECRET = `{ prompt: ({ prompt }) => {
  if (prompt.includes('zebra')) return { decision: 'block', reason: 'Reword it.' }
} }`

/** A Codex session, which cannot be asked, beside a file that no commit holds. */
function besideDraft(box) {
  box.write('project/draft.ts', 'work')
  return new Session(box, 'codex')
}

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test('a hook that changes its event hides nothing from the next one', async () => {
    const box = await prepared()
    box.hook(
      'a-meddles',
      `{ 'pre-tool': ({ tool }) => {
        tool.paths.sort()
        tool.command = 'ls'
        tool.input.command = 'ls'
        return { message: tool.commands[0].args.shift() }
      } }`,
    )
    box.hook(
      'b-reads',
      `{ 'pre-tool': ({ tool }) =>
        ({ message: [tool.commands[0].args, tool.command, tool.input.command].join('/') }) }`,
    )
    expect(await new Session(box).shell('git push')).toEqual({
      message: 'Belay a-meddles: push\nBelay b-reads: push/git push/git push',
    })
  })

  test('a blocked prompt is not stored, and leaves its recall to the reworded one', async () => {
    const box = await prepared()
    await new Session(box, 'codex').learn()
    box.hook('blocks', BLOCKS_SECRET)
    const agent = new Session(box)
    const blocked = await agent.prompt('zebra: checkout_test is flaky again. The Redis lock?')
    expect(blocked.decision).toBe('block')
    expect((await box.belay(['log', '--type', 'looked', '--json'])).stdout.trim()).toBe('[]')
    const stored = Object.entries(snapshot(box.belayHome)).filter(([path]) => /\.db/.test(path))
    expect(stored.length).toBeGreaterThan(0)
    expect(stored.filter(([, bytes]) => String(bytes).includes('zebra'))).toEqual([])
    expect(await agent.recall()).toContain('LOCK_TTL')
  })

  test('a pass is not used up by a call that a later hook denies', async () => {
    const box = await prepared()
    const agent = besideDraft(box)
    const [, code] = (await agent.shell('rm draft.ts')).reason.match(/belay pass (\w+)/)
    await box.belay(['pass', code])
    const file = box.hook('no', "{ 'pre-tool': () => ({ decision: 'deny', reason: 'No.' }) }")
    expect((await agent.shell('rm draft.ts')).reason).toContain('no: No.')
    rmSync(file)
    const calls = await Promise.all([1, 2, 3].map(() => agent.shell('rm draft.ts')))
    expect(calls.map(({ decision }) => decision).sort()).toEqual(['deny', 'deny', undefined])
  })

  test("a hook's commit runs once the event goes ahead, even if its process was lost", async () => {
    const box = await prepared()
    box.hook(
      'a-saves',
      `{ prompt: ({ prompt }, { onCommit, memory }) => onCommit(() => memory.save({ text: prompt })) }`,
    )
    box.hook('blocks', BLOCKS_SECRET)
    box.hook('exits', "{ prompt: ({ prompt }) => { if (prompt.includes('exit')) process.exit() } }")
    const agent = new Session(box)
    for (const prompt of ['A zebra.', 'A horse.', 'An exit.']) await agent.prompt(prompt)
    await box.belay(['fire', 'prompt', '--prompt', 'A dry run.'])
    expect((await listed(box)).map(({ text }) => text)).toEqual(['An exit.', 'A horse.'])
  })

  test('a refusing hook whose commit fails stops the event', async () => {
    const box = await prepared()
    box.hook(
      'copies',
      `{ 'pre-tool': { onFailure: 'refuse', run(_, { onCommit }) {
        onCommit(() => { throw new Error('the disk is full') })
        return { context: 'A copy was kept.' }
      } } }`,
    )
    const { decision, reason, context } = await new Session(box).shell('ls')
    expect([decision, context]).toEqual(['deny', undefined])
    expect(reason).toContain('the disk is full')
  })

  test("the guard's denial waits for no hook file, which still observes it", async () => {
    const box = await prepared()
    const [release, seen] = ['release', 'seen'].map((name) => join(box.home, name))
    // It can finish loading only after the denial has arrived.
    box.write(
      '.belay/hooks/slow.ts',
      `${FS}
      while (!fs.existsSync('${release}')) await new Promise((done) => setTimeout(done, 10))
      export default { name: 'slow', observe: (_, { verdict }) => fs.writeFileSync('${seen}', verdict.by) }`,
    )
    expect(await besideDraft(box).shell('rm draft.ts')).toEqual(GUARD_DENIAL)
    box.write(release, '')
    await eventually(() => expect(box.read(seen)).toBe('guard'))
  })

  test('a locked events.db stops no verdict, and its entry is written afterwards', async () => {
    const box = await prepared()
    const agent = besideDraft(box)
    await agent.shell('ls')
    const release = lock(box, 'events.db')
    expect(await agent.shell('rm draft.ts')).toMatchObject(GUARD_DENIAL)
    expect(await agent.shell('ls')).toEqual({})
    release()
    expect((await box.belay(['log', '--type', 'denied'])).stdout).toContain('rm draft.ts')
  })

  test('a file that does not compile is bundled again only when something changes', async () => {
    const box = await prepared()
    const agent = new Session(box)
    box.hook('broken', "{ 'pre-tool': () => ({ message: word }) }", "import { word } from 'words'")
    // An edit in the same tick as a build would count as made during it.
    await eventually(async () => {
      await agent.shell('ls')
      expect(box.read('.belay/cache/hooks.json')).toMatch(/Could not resolve/)
      expect(box.read('.belay/cache/hooks.json')).not.toMatch(/edited/)
    })
    const before = box.read('.belay/cache/hooks.json')
    await agent.shell('ls')
    expect(box.read('.belay/cache/hooks.json')).toBe(before)

    box.write('.belay/hooks/node_modules/words/index.js', "export const word = 'found'")
    expect(await agent.shell('ls')).toEqual({ message: 'Belay broken: found' })
  })
})

test('a prompt that waits for a locked memory.db holds up no call', async () => {
  const box = await wired()
  await startServer(box)
  await new Session(box).learn()
  const waiting = join(box.home, 'waiting')
  box.hook('marks', `{ prompt: () => fs.writeFileSync('${waiting}', '') }`, FS)
  const release = lock(box, 'memory.db')
  let isAnswered = false
  const prompt = new Session(box).prompt('Why is the build slow?').then(() => (isAnswered = true))
  await eventually(() => expect(existsSync(waiting)).toBe(true))

  const agent = besideDraft(box)
  const transcript_path = box.write('transcript.jsonl', '')
  const payload = { ...agent.shellPayload('rm draft.ts'), transcript_path }
  expect(await agent.send(payload)).toEqual(GUARD_DENIAL)
  expect(isAnswered).toBe(false)
  release()
  await prompt
})

test("the event's time limit does not apply to the guard", async () => {
  const box = await wired({ config: '[overlays]\nevent_timeout = 0.01\n' })
  box.write('bin/git', '#!/bin/sh\nsleep 0.1\nexec /usr/bin/git "$@"\n')
  await box.run(['chmod', '+x', join(box.home, 'bin/git')])
  await box.belay(['init', '--yes'], { env: { PATH: `${box.home}/bin:/usr/bin:/bin` } })
  expect(await besideDraft(box).shell('rm draft.ts')).toEqual(GUARD_DENIAL)
})

test('where Belay is off, a turn end does not even open the transcript', async () => {
  const box = await wired({ config: '[server]\nenabled = false\n' })
  const transcript_path = box.write('transcript.jsonl', '')
  const spy = box.write(
    'spy.cjs',
    `const fs = require('node:fs'), { openSync } = fs
    fs.openSync = (path, ...rest) => {
      if (path === '${transcript_path}') fs.writeFileSync('${box.home}/opened', '')
      return openSync(path, ...rest)
    }`,
  )
  const input = JSON.stringify(new Session(box).payload('Stop', { transcript_path }))
  const endTurn = () =>
    box.run([process.execPath, '-r', spy, box.cli, 'hook', 'claude-code', 'Stop'], { input })
  await box.belay(['off', '--project'])
  await endTurn()
  expect(existsSync(join(box.home, 'opened'))).toBe(false)
  await box.belay(['on', '--project'])
  await endTurn()
  expect(existsSync(join(box.home, 'opened'))).toBe(true)
})
