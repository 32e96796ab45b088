import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { connect } from '../../src/store/sqlite.ts'
import { succeeded } from '../support/examples.ts'
import { startServer } from '../support/processes.ts'
import { ONE_SHOT, wired } from '../support/session.ts'
import { contentsOf, Worker } from '../support/work.ts'

async function atWork({ config = '', isWarm = false, script = '' } = {}) {
  const box = await wired({ config: (isWarm ? '' : ONE_SHOT.config) + config })
  if (isWarm) await startServer(box)
  const agent = new Worker(box)
  agent.sh(`mkdir src notes; echo one > src/a.ts; echo two > src/b.ts
    printf '.env\\ndata/\\ndist/\\n' > .gitignore; git add .; git commit -qm Work
    echo plan > notes/plan.md; echo KEY=1 > .env; ${script}`)
  const undo = (...args) => box.belay(['undo', ...args])
  const json = async (...args) => JSON.parse((await undo(...args, '--json')).stdout)
  return { box, agent, undo, json, read: (path) => box.read(join('project', path)) }
}

describe.each([
  ['warm', true],
  ['one-shot', false],
])('%s', (_, isWarm) => {
  test("a script's damage is shown, undone and redone, and the repository is not written", async () => {
    const { box, agent, undo, json } = await atWork({ isWarm })
    await agent.make('true')
    agent.sh('echo typed a second ago >> src/a.ts; ln -s a.ts src/link; chmod 750 notes')
    const before = contentsOf(box.project, [])
    await agent.make(
      'rm -r notes .env src/link; echo x > src/a.ts; chmod +x src/b.ts; echo n > new',
    )
    const after = contentsOf(box.project, [])

    const preview = succeeded(await undo('--dry-run'), 'preview')
    expect(preview).toMatch(/Claude Code, just now: make tidy/)
    expect(preview).toMatch(/restore +notes\/plan\.md.*revert +src\/a\.ts/s)
    expect(await undo()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--yes') })
    expect(contentsOf(box.project, [])).toEqual(after)

    const { id } = await json('--yes')
    expect(contentsOf(box.project, [])).toEqual(before)
    expect((await agent.shell('ls')).context).toMatch(/belay undo.*make tidy.*notes\/plan\.md/)
    expect(await agent.shell('ls')).toEqual({})

    succeeded(await undo(String(id), '--yes'), 'redo')
    expect(contentsOf(box.project, [])).toEqual(after)
    expect(statSync(join(box.belayHome, 'checkpoints.db')).mode & 0o077).toBe(0)
  })
})

test('newer work is never overwritten, and its old text is offered', async () => {
  const { agent, undo, read } = await atWork()
  await agent.make('echo agent > src/a.ts; echo agent > src/b.ts; rm notes/plan.md; echo x > made')
  agent.sh('echo mine >> src/a.ts; echo again > notes/plan.md; echo mine > made; echo y > other')

  const { stdout, exitCode } = await undo('--yes')
  expect(exitCode).toBe(1)
  expect(stdout).toMatch(/made .*changed since.*notes\/plan\.md .*src\/a\.ts /s)
  expect(['src/a.ts', 'src/b.ts', 'notes/plan.md', 'made', 'other'].map(read)).toEqual([
    ...['agent\nmine\n', 'two\n', 'again\n', 'mine\n', 'y\n'],
  ])
  const offered = stdout.match(/old text: belay undo (.*)/)[1].split(' ')
  expect((await undo(...offered)).stdout).toBe('plan\n')
})

test('it goes back a call at a time, a path at a time, or a turn at once', async () => {
  const { agent, undo, json, read } = await atWork()
  await agent.prompt('First.')
  await agent.write('src/a.ts', 'first')
  await agent.stop()
  await agent.prompt('Second.')
  await agent.write('src/a.ts', 'second')
  await agent.run('cat src/a.ts')
  await agent.make('echo third > src/a.ts; echo third > src/b.ts')
  await agent.write('deep/er/c.ts', 'new')
  await agent.run('git commit -qam Save')

  expect(await json('--list')).toMatchObject([
    { call: 'git commit -qam Save', files: [], refs: ['branch main'] },
    { call: 'Write', host: 'claude-code', files: ['deep/er/c.ts'] },
    { call: 'make tidy', files: ['src/a.ts', 'src/b.ts'] },
    { files: ['src/a.ts'] },
    { files: ['src/a.ts'] },
  ])
  await undo('src/b.ts', '--yes')
  expect([read('src/a.ts'), read('src/b.ts')]).toEqual(['third\n', 'two\n'])
  await undo('--yes')
  expect(existsSync(join(agent.cwd, 'deep'))).toBe(false)
  await undo('--turn', '--yes')
  expect(read('src/a.ts')).toBe('first')
  await undo('--yes')
  expect(read('src/a.ts')).toBe('one\n')
  expect((await undo('--yes')).stderr).toContain('No call that is left')
  expect((await undo('999')).stderr).toContain('No call here has the number 999')
})

test('of a call that never ended, only deletions are undone unasked', async () => {
  const { agent, undo, read } = await atWork()
  await agent.begin('Bash', { command: 'make tidy' })
  agent.sh('rm -r notes; echo maybe mine > src/a.ts')

  expect((await undo('--yes')).stdout).toMatch(/result never came.*src\/a\.ts +Someone else/s)
  expect([read('notes/plan.md'), read('src/a.ts')]).toEqual(['plan\n', 'maybe mine\n'])
  await undo('1', 'src/a.ts', '--yes')
  expect(read('src/a.ts')).toBe('one\n')
})

test("what the user saves while a call waits is left, and is not the agent's to discard", async () => {
  const { agent, undo, read } = await atWork()
  const command = 'echo agent > src/a.ts'
  await agent.call('Bash', { command }, () => agent.sh(`echo mine > src/b.ts; ${command}`))
  expect((await agent.shell('git restore src/b.ts')).reason).toContain("the user's work")

  const { stdout } = await undo('--yes')
  expect([read('src/a.ts'), read('src/b.ts')]).toEqual(['one\n', 'mine\n'])
  await undo(...stdout.match(/undo them too: belay undo (.*)/)[1].split(' '), '--yes')
  expect(read('src/b.ts')).toBe('two\n')
})

test("work in an ignored folder that is named like a build's comes back", async () => {
  const script = `printf 'out/\\ntmp/\\nbuild/\\n*.bak\\n' >> .gitignore; mkdir out tmp build dist
    touch build/app.js dist/app.js dist/README.md`
  const { box, agent, undo, json } = await atWork({ script })
  await agent.make('echo rebuilt > dist/app.js')
  expect(await json('--list')).toEqual([])

  agent.sh('for each in out/run.json tmp/probe.js build/notes.md a.bak; do echo mine > $each; done')
  const before = contentsOf(box.project)
  await agent.make('rm -r out tmp build a.bak')
  succeeded(await undo('--yes'), 'undo')
  expect(contentsOf(box.project)).toEqual(before)
})

test('what the user deletes after a turn has failed is not put down to its open call', async () => {
  const { agent, json } = await atWork()
  await agent.begin('Bash', { command: 'make tidy' })
  agent.sh('rm src/b.ts')
  await agent.send(agent.payload('Stop', { hook_event_name: 'StopFailure', error: 'unknown' }))
  agent.sh('rm -r notes')

  expect(await json('--list')).toMatchObject([{ call: 'make tidy', files: ['src/b.ts'] }])
})

test("a call that runs beside another agent's edit does not take that edit back", async () => {
  const { box, agent, json, read } = await atWork()
  const { end } = await agent.begin('Bash', { command: 'make tidy' })
  await new Worker(box).write('src/b.ts', 'theirs')
  agent.sh('echo ours > src/a.ts')
  await end()

  await json('1', '--yes')
  expect([read('src/a.ts'), read('src/b.ts')]).toEqual(['one\n', 'theirs'])
})

test('what a background process did can be found and undone', async () => {
  const { agent, json, read } = await atWork()
  await agent.make('true')
  agent.sh('rm notes/plan.md')
  expect(await json('--list')).toEqual([])
  const [between] = await json('--list', '--all')
  await json(String(between.id), '--yes')
  expect(read('notes/plan.md')).toBe('plan\n')
})

test('files outside the tree are kept when the call names them', async () => {
  const { box, agent, undo } = await atWork()
  box.write('elsewhere/one.txt', 'one')
  box.write('elsewhere/two.txt', 'two')
  const before = contentsOf(join(box.home, 'elsewhere'))
  await agent.run('sed -i s/o/0/ ../elsewhere/*.txt && echo new > ~/elsewhere/three.txt')
  await undo('--yes')
  expect(contentsOf(join(box.home, 'elsewhere'))).toEqual(before)
})

test('it works outside git, from a subfolder, and after a rename', async () => {
  const { box } = await atWork()
  box.write('plain/sub/essay.txt', 'words')
  await new Worker(box, 'codex', { cwd: join(box.home, 'plain') }).make('rm sub/essay.txt')
  renameSync(join(box.home, 'plain'), join(box.home, 'moved'))
  await box.belay(['undo', '--yes'], { cwd: join(box.home, 'moved/sub') })
  expect(box.read('moved/sub/essay.txt')).toBe('words')
})

test('the files come back even if the repository went with them', async () => {
  const { box, agent, undo } = await atWork()
  const before = contentsOf(box.project)
  expect((await agent.make('find . -mindepth 1 -delete')).message).toContain('no copy of .git')
  expect((await undo('--yes')).stdout).toMatch(/\.git .*version control history/)
  expect(contentsOf(box.project)).toEqual(before)
})

test('a change to what is ignored makes no file look new or deleted', async () => {
  const { box, agent, undo } = await atWork({ script: 'mkdir dist; echo built > dist/out.js' })
  const before = contentsOf(box.project)
  await agent.make('echo notes/ > .gitignore')
  await undo('--yes')
  expect(contentsOf(box.project)).toEqual(before)
})

test('what has no copy is said, and is never replaced', async () => {
  const config = '[checkpoints]\nmax_file_mb = 0.01\n'
  const script = `head -c 20000 /dev/zero > video.bin; mkdir data node_modules; touch node_modules/x
    for n in $(seq 1001); do echo $n > data/$n; done`
  const { agent, undo, read } = await atWork({ config, script })
  await agent.make('true')
  expect((await undo('--list')).stdout).toMatch(
    /Not copied:\s+data +because.*\s+video.bin +because/,
  )
  const answer = await agent.make(`rm -r video.bin data node_modules
    head -c 20000 /dev/zero > src/a.ts`)
  expect(answer.message).toMatch(/no copy of (data, video\.bin|video\.bin, data),/)

  const { stdout } = await undo('--yes')
  expect(stdout).toMatch(/data .*too much.*src\/a\.ts .*max_file_mb.*video\.bin .*max_file_mb/s)
  expect(read('src/a.ts')).toHaveLength(20_000)
})

test('branches and stashes come back by the commands that it gives', async () => {
  const script = `git switch -qc topic; git commit -qm Topic --allow-empty; git switch -q main
    echo edit > src/a.ts; git stash -q`
  const { agent, json, read } = await atWork({ script })
  await agent.write('src/b.ts', 'earlier')
  const refs = () => agent.sh('git for-each-ref')
  const before = refs()
  await agent.make('git branch -D topic; git stash drop; git commit -qm More --allow-empty')
  const { git } = await json('--yes')
  expect(git).toHaveLength(3)
  agent.sh(git.join('\n'))
  expect(refs()).toBe(before)
  await json('--yes')
  expect(read('src/b.ts')).toBe('two\n')
})

test('the copies stay within their size, and the latest call can still be undone', async () => {
  const config = '[checkpoints]\nmax_total_mb = 2\n'
  const { box, agent, undo, json } = await atWork({ config, isWarm: true })
  const rewrite = () => agent.make('head -c 300000 /dev/urandom > state.db')
  for (let round = 0; round < 15; round++) await rewrite()
  const before = contentsOf(box.project)
  await rewrite()

  expect((await json('--list')).length).toBeLessThan(8)
  await undo('--yes')
  expect(contentsOf(box.project)).toEqual(before)
  await box.belay(['server', 'stop'])
  expect(statSync(join(box.belayHome, 'checkpoints.db')).size).toBeLessThan(2.1 * 1024 * 1024)
})

test('a damaged copy is not restored', async () => {
  const { box, agent, undo } = await atWork()
  await agent.make('rm notes/plan.md')
  const database = connect(join(box.belayHome, 'checkpoints.db'))
  database.exec("UPDATE copies SET bytes = x'00'")
  database.close()
  expect(await undo('--yes')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('missing or damaged'),
  })
  expect(readdirSync(join(box.project, 'notes'))).toEqual([])
})

test('nothing is copied for a call that reads or is denied, nor where Belay is off', async () => {
  const { box, agent } = await atWork()
  await agent.run('git status && cat .gitignore | head -1 2>/dev/null')
  expect(await agent.run('git push --force origin main')).toMatchObject({ decision: 'deny' })
  expect(existsSync(join(box.belayHome, 'checkpoints.db'))).toBe(false)

  mkdirSync(join(box.project, 'client'))
  box.repository('project/client')
  box.write('project/client/terms.txt', 'confidential terms')
  await box.belay(['off', '--project'], { cwd: join(box.project, 'client') })
  await agent.make('echo x > new')
  const stored = readdirSync(box.belayHome).filter((name) => name.startsWith('checkpoints.db'))
  const bytes = stored.map((name) => box.read(join(box.belayHome, name))).join()
  expect(bytes).toContain('notes/plan.md')
  expect(bytes).not.toContain('terms')
})
