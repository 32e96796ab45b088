import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { guarded, HOSTS, ONE_SHOT, Session } from '../support/session.ts'
import { allow } from '../support/trust.ts'
import { addCommands, enter, startUi } from '../support/ui.ts'
import { Worker } from '../support/work.ts'

/** Starts the page's server. `steps` and `memories` are about the sandbox's project unless told. */
async function opened(box) {
  const { link, stop } = await startUi(box)
  onTestFinished(stop)
  const call = await enter(link)
  const { project } = box
  const steps = async ({ host, id }, input) =>
    (await call('timeline', { project, host, session: id, ...input })).steps
  const memories = async (input) => (await call('memories', { project, ...input })).items
  return { call, project, steps, memories }
}

const add = async (box, ...args) =>
  JSON.parse((await box.belay(['memory', 'add', '--json', ...args])).stdout)

describe('a timeline', () => {
  test('tells the prompt, what it recalled and why, the denial and the reply, or one kind', async () => {
    const box = await guarded(ONE_SHOT)
    await new Session(box).learn()
    const later = new Worker(box, 'codex')
    await later.recall()
    await later.shell('make deploy')
    await later.run('echo 30 > ttl')
    await later.run('true')
    await later.stop('The lock expired early in checkout_test, so LOCK_TTL is now 30 seconds.')

    const { call, project, steps } = await opened(box)
    expect((await call('sessions', { project })).items).toMatchObject([
      { host: 'codex', turns: 1, denials: 1, title: expect.stringContaining('flaky again') },
      { host: 'claude-code', denials: 0 },
    ])
    const card = { host: 'claude-code', marks: expect.arrayContaining(['flaky', 'Redis']) }
    const recall = { mentions: [{ card, isReworded: false }] }
    const denial = { type: 'DENIED', command: 'make deploy', reason: 'CI deploys.' }
    const change = { change: { files: [{ name: 'ttl', action: 'added' }] } }
    expect(await steps(later)).toMatchObject([
      { type: 'PROMPT', text: 'checkout_test is flaky again. The Redis lock?' },
      recall,
      denial,
      change,
      { command: 'true' },
      { type: 'REPLY', text: expect.stringContaining('30 seconds') },
    ])
    expect(await steps(later, { only: 'stops' })).toMatchObject([denial])
    expect(await steps(later, { only: 'changes' })).toMatchObject([change])
    expect(await steps(later, { only: 'recalls' })).toMatchObject([recall])
  })

  test('follows a running turn from its cursor, and says what the agent is doing', async () => {
    const box = await guarded(ONE_SHOT)
    const session = new Worker(box, 'claude-code', { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } })
    const { call, project, steps } = await opened(box)
    const states = async () => (await call('active')).map(({ state }) => state)
    const seen = await call('pulse')
    await session.prompt('Rename the cart module')
    expect((await call('pulse', { seen })).cursor).toBeGreaterThan(seen.cursor)
    const { last, ...first } = await call('timeline', {
      project,
      host: session.host,
      session: session.id,
    })
    expect(first.steps).toMatchObject([{ text: 'Rename the cart module' }])

    const { end } = await session.begin('Bash', { command: 'ls' })
    expect(await steps(session, { after: last })).toMatchObject([{ type: 'CALL', command: 'ls' }])
    expect(await states()).toEqual(['working'])
    await end()
    expect(await steps(session, { after: last })).toMatchObject([{ type: 'RESULT' }])
    box.write('project/draft.ts', 'a day of work')
    expect(await session.shell('git clean -fd')).toMatchObject({ decision: 'ask' })
    expect(await states()).toEqual(['permission'])
    await session.stop()
    expect(await states()).toEqual(['finished'])
  })

  test('shows a turn as it was said, and never passes an edited memory off as that', async () => {
    const box = await guarded(ONE_SHOT)
    const [session, later] = [new Session(box), new Session(box)]
    const prompt = 'Why does the invoice export print this?\n\n→ render_pdf timed out'
    const reply = 'render_pdf loaded the fonts for every page. They are cached now.'
    await session.prompt(prompt)
    await session.stop(reply)
    await later.prompt('render_pdf timed out again in the invoice export')

    const { call, project, steps, memories } = await opened(box)
    const texts = async () => (await steps(session)).map(({ text }) => text)
    const recalled = async () => (await steps(later, { only: 'recalls' }))[0].mentions
    expect(await texts()).toEqual([prompt, reply])
    const [{ id }] = await memories()
    await call('edit', { project, id, pinned: true })
    expect(await recalled()).toMatchObject([{ id, isReworded: false }])

    const { revision } = await call('pulse')
    await call('edit', { project, id, text: 'Why is it slow?\n\n→ Fonts.' })
    expect((await call('pulse')).revision).not.toBe(revision)
    const edited = { id, isReworded: true, card: { text: 'Why is it slow?\n\n→ Fonts.' } }
    expect(await texts()).toEqual([undefined, undefined])
    expect((await steps(session))[0].mentions).toMatchObject([edited])
    expect(await recalled()).toMatchObject([edited])
    expect(JSON.stringify(await call('sessions', { project }))).not.toContain('Why')

    await Promise.all([call('forget', { project, id }), call('forget', { project, id })])
    expect(await recalled()).toEqual([{ id }])
  })

  test('keeps each reply under its own prompt after a backfill', async () => {
    const box = await guarded(ONE_SHOT)
    const session = new Session(box)
    const said = ['invoice export', 'coupon rounding'].flatMap((topic) => [
      `Why is the ${topic} failing in CI?`,
      `The ${topic} read a stale fixture, which is now rebuilt before each run.`,
    ])
    const rows = []
    for (const [index, text] of said.entries()) {
      const type = index % 2 === 0 ? 'user' : 'assistant'
      const message = { role: type, content: [{ type: 'text', text: `${text} Really.` }] }
      const timestamp = new Date(Date.now() - 5000).toISOString()
      rows.push({ type, message, timestamp, sessionId: session.id, cwd: box.project })
      await (type === 'user' ? session.prompt(text) : session.stop(text))
    }
    const transcript = rows.map((row) => `${JSON.stringify(row)}\n`).join('')
    box.write(`.claude/projects/app/${session.id}.jsonl`, transcript)
    await box.belay(['memory', 'backfill'])

    const { steps, memories } = await opened(box)
    expect(await memories()).toHaveLength(4)
    expect((await steps(session)).map(({ text }) => text)).toEqual(said)
  })

  test('gives the reason for a blocked prompt, without its words', async () => {
    const box = await guarded(ONE_SHOT)
    box.hook(
      'polite',
      `{ prompt: ({ prompt }) => ({ decision: 'block', reason: \`Ask HR: \${prompt}\` }) }`,
    )
    const session = new Session(box)
    await session.prompt('What does Ingrid earn')
    const [prompt, denial] = await (await opened(box)).steps(session)
    expect([prompt.text, prompt.status]).toEqual([undefined, 'blocked'])
    expect(denial).toMatchObject({ type: 'DENIED', by: 'polite', reason: 'Ask HR: …' })
  })

  test('has only its own part of a session that was resumed in another project', async () => {
    const box = await guarded(ONE_SHOT)
    const other = box.repository('another')
    const session = new Session(box)
    await session.prompt('Tidy the cart')
    await session.shell('make deploy-cart')
    session.cwd = other
    await session.prompt('Tidy the docs')
    await session.shell('make deploy-docs')

    const { call, project, steps } = await opened(box)
    for (const [id, elsewhere, topic] of [
      [project, other, 'cart'],
      [other, project, 'docs'],
    ]) {
      const told = (await steps(session, { project: id })).map((step) => step.text ?? step.command)
      expect(told).toEqual([`Tidy the ${topic}`, `make deploy-${topic}`])
      const summary = { title: `Tidy the ${topic}`, denials: 1 }
      expect((await call('sessions', { project: id })).items).toMatchObject([summary])
      const where = { project: id, host: session.host, session: session.id }
      expect(await call('session', where)).toMatchObject({ ...summary, elsewhere: [elsewhere] })
      expect(await call('usage', { project: id })).toMatchObject({ events: 2, isSample: false })
    }
    expect(await call('active')).toMatchObject([{ project: other }])

    await box.belay(['memory', 'forget', '--all', '--yes'], { cwd: other })
    expect((await steps(session, { project: other }))[0].text).toBeUndefined()
    expect((await steps(session))[0].text).toBe('Tidy the cart')
  })

  test('is read in pages that hold each step once, in either direction', async () => {
    const box = await guarded(ONE_SHOT)
    const session = new Session(box)
    await session.prompt('Rename the cart module')
    const where = { project: box.project, host: 'claude-code', session: session.id }
    const commands = await addCommands(box, where, 450)

    const { call } = await opened(box)
    const back = [await call('timeline', where)]
    while (back[0].hasMore) {
      back.unshift(await call('timeline', { ...where, before: back[0].first }))
    }
    const on = [await call('timeline', { ...where, after: back[0].first - 1 })]
    while (on.at(-1).hasMore) on.push(await call('timeline', { ...where, after: on.at(-1).last }))
    for (const pages of [back, on]) {
      expect(pages).toHaveLength(3)
      const told = pages.flatMap(({ steps }) => steps.map((step) => step.command ?? step.event))
      expect(told).toEqual(['prompt', ...commands])
    }
  })
})

describe('a change', () => {
  async function changed(files, script, config = '') {
    const box = await guarded({ config: ONE_SHOT.config + config })
    for (const [name, text] of Object.entries(files)) box.write(`project/${name}`, text)
    const agent = new Worker(box)
    await agent.prompt('Tidy up')
    await agent.make(script)
    const page = await opened(box)
    const change = async () => (await page.steps(agent, { only: 'changes' }))[0].change
    return { box, agent, ...page, change, id: (await change()).id }
  }

  test('has a diff for each file, without secret files or secrets', async () => {
    const token = `ghp_${randomBytes(18).toString('hex')}`
    const files = {
      '.env': 'GREETING=plain-words\n',
      '.npmrc': '//example.test/:_authToken=abcd\n',
      'customers.csv': 'Ingrid\n',
      odd: 'a\u202eb\r\n',
      'cart.ts': 'const a = 1\nconst b = 2\n',
      'deploy.sh': `TOKEN=${token}\n`,
    }
    const script = `rm .env .npmrc customers.csv odd; printf 'const a = 1\\nconst b = 3\\n' > cart.ts
      echo run >> deploy.sh; printf 'a\\0b' > logo.png; seq 100000 > huge; seq 3000 > long`
    const { call, id } = await changed(files, script, '[guard]\nsecret_files = ["*.csv"]\n')
    const diff = (name) => call('diff', { id, name })

    expect((await diff('cart.ts')).hunks).toEqual([
      { oldStart: 1, newStart: 1, lines: [' const a = 1', '-const b = 2', '+const b = 3'] },
    ])
    expect(await diff('deploy.sh')).toMatchObject({
      hunks: [{ lines: [' TOKEN=[redacted]', '+run'] }],
      notes: [expect.stringContaining('left out')],
    })
    expect((await diff('odd')).hunks[0].lines).toEqual(['-a\\u{202e}b'])
    const notes = { '.env': 'hidden', '.npmrc': 'hidden', 'customers.csv': 'hidden' }
    for (const [name, note] of Object.entries({ ...notes, 'logo.png': 'text', huge: 'large' })) {
      expect(await diff(name)).toEqual({ hunks: [], notes: [expect.stringContaining(note)] })
    }
    expect((await diff('long')).notes).toEqual(['1,000 more lines not shown.'])
    await expect(diff('../.belay/config.toml')).rejects.toThrow('did not change')
  })

  test('is undone as the command would: by the plan shown, sparing newer work', async () => {
    const files = { a: 'old a', b: 'old b', c: 'old c' }
    const { box, agent, call, change, id } = await changed(files, 'echo new | tee a b c d')
    box.write('project/b', 'mine')
    const plan = await call('undo', { id })
    const { changes, left } = JSON.parse((await box.belay(['undo', '--dry-run', '--json'])).stdout)
    expect(plan).toMatchObject({ changes, left })
    expect(left).toMatchObject([{ path: 'b', cause: 'newer' }])
    expect(box.read('project/a')).toBe('new\n')

    box.write('project/c', 'mine too')
    const done = await call('undo', { id, agreed: plan.extent })
    const now = () => ['a', 'b', 'c'].map((name) => box.read(`project/${name}`))
    expect(now()).toEqual(['old a', 'mine', 'mine too'])
    expect(existsSync(join(box.project, 'd'))).toBe(false)
    expect((await change()).undoneBy).toBe(done.id)
    expect((await agent.prompt('Go on')).context).toContain('belay undo')

    const { revision } = await call('pulse')
    await box.belay(['undo', String(done.id), '--yes'])
    expect((await call('pulse')).revision).not.toBe(revision)
    expect((await change()).undoneBy).toBeUndefined()
    expect(now()[0]).toBe('new\n')
  })

  test('of a whole turn takes back no call that came after the plan was shown', async () => {
    const { box, agent, call, id } = await changed({ a: 'old a', b: 'old b' }, 'echo one > a')
    await agent.make('echo two > b')
    const { extent } = await call('undo', { id, isTurn: true })
    await agent.make('echo three > b')
    await call('undo', { id, isTurn: true, agreed: extent })
    expect([box.read('project/a'), box.read('project/b')]).toEqual(['old a', 'three\n'])
  })
})

describe('memories', () => {
  test('of every project can be reached, starting with the current one', async () => {
    const box = sandbox()
    const other = box.repository('another')
    await box.belay(['memory', 'add', 'Releases are cut on Tuesdays'], { cwd: other })
    const { call, memories } = await opened(box)
    expect((await call('overview')).projects.map(({ id }) => id)).toEqual([box.project, other])
    expect(await memories()).toEqual([])
    expect(await memories({ project: other, query: 'release' })).toHaveLength(1)
  })

  test('can be narrowed to lessons or to pins', async () => {
    const box = sandbox()
    await box.belay(['lesson', 'add', 'Check the migrations first'])
    await box.belay(['lesson', 'add', 'Never deploy during the import'])
    await add(box, '--pin', 'A migration is named by its date')
    const { memories } = await opened(box)
    const found = async (filter) =>
      (await memories({ query: 'migration', ...filter })).map(({ kind }) => kind).sort()
    expect(await found({})).toEqual(['lesson', 'note'])
    expect(await found({ kind: 'lesson' })).toEqual(['lesson'])
    expect(await found({ pinned: true })).toEqual(['note'])
  })

  test('match by id and by text, keep their lines, and mark what matched', async () => {
    const box = sandbox()
    const code = 'To retry:\n```sh\nparse_invoice --retries 3\n```'
    const { id } = await add(box, code)
    const citing = await add(box, `${'Filler. '.repeat(200)}Then see ${id} for invoices.`)
    const { memories } = await opened(box)
    expect(await memories({ query: id })).toMatchObject([
      { id, text: code, isCut: false },
      { id: citing.id, text: expect.stringMatching(/^… Filler.*invoices\.$/), isCut: true },
    ])
    expect(await memories({ query: 'parse_invoice' })).toMatchObject([{ marks: ['parse_invoice'] }])
    expect(await memories({ query: 'parse_receipt' })).toEqual([])
  })

  test('say when a pin is one more than a session starts with', async () => {
    const box = sandbox()
    const lines = Array.from({ length: 9 }, (_, day) =>
      JSON.stringify({ text: `Rule ${day}`, pinned: true, at: `2026-01-0${day + 1}T00:00:00Z` }),
    )
    await box.belay(['memory', 'import', box.write('pins.jsonl', lines.join('\n'))])
    const pins = await (await opened(box)).memories({ pinned: true })
    expect(pins).toHaveLength(9)
    expect(pins.filter(({ isCrowdedOut }) => isCrowdedOut)).toMatchObject([{ text: 'Rule 0' }])
  })

  test('are superseded by a text, which keeps what a lesson was about', async () => {
    const box = sandbox()
    await box.belay(['lesson', 'add', 'Build first', '--when', 'git push'])
    const { call, project, memories } = await opened(box)
    const [{ id }] = await memories()
    await expect(call('supersede', { project, id, text: 'Build first' })).rejects.toThrow('itself')
    const successor = await call('supersede', { project, id, text: 'Test first' })
    expect(await memories()).toMatchObject([
      { text: 'Test first', kind: 'lesson', when: 'git push' },
    ])
    expect(await call('memory', { project, id })).toMatchObject({ supersededBy: successor.id })
  })
})

describe('health', () => {
  test('counts every event and all context of the chosen project, and checks its folder', async () => {
    const box = await guarded(ONE_SHOT)
    const other = box.repository('another')
    box.write('another/.belay/config.toml', '[memory]\ncaptur = false')
    await new Session(box).learn()
    const later = new Worker(box, 'codex')
    const context = await later.recall()
    await later.run('ls')

    const { call, project } = await opened(box)
    const usage = await call('usage', { project })
    expect(usage).toMatchObject({ events: 5, isSample: false })
    expect(usage.days.flatMap((day) => day.context.codex ?? [])).toEqual([context.length])
    const elsewhere = await call('usage', { project: other })
    expect(elsewhere.events).toBe(0)
    expect(elsewhere.days.flatMap((day) => Object.keys(day.context))).toEqual([])

    const hook = `export default { name: 'lint', hooks: { prompt() { throw new Error('no linter') } } }`
    box.write('project/.belay/hooks/lint.ts', hook)
    await allow(box)
    await later.prompt('Lint it')
    await box.belay(['memory', 'add', 'A note'], { cwd: other })
    const named = async (id) =>
      JSON.stringify((await call('checkup', { project: id })).problems).match(/captur\b|no linter/g)
    expect(await named(project)).toEqual(['no linter'])
    expect(await named(other)).toEqual(['captur'])
  })

  test('lists a hook that still throws once, also after `init`, with a remedy that runs', async () => {
    const box = await guarded(ONE_SHOT)
    box.hook('crashes', `{ 'pre-tool': () => { throw new Error('no network') } }`)
    for (const host of HOSTS) await new Session(box, host).shell('ls')
    await box.init(...HOSTS)

    const { call, project } = await opened(box)
    const { failures, problems } = await call('checkup', { project })
    expect(failures).toMatchObject([{ plugin: 'crashes', count: 2, isCurrent: true }])
    expect(problems).toHaveLength(1)
    const [, words] = problems[0].remedy.match(/`belay (.+?)`/)
    expect((await box.belay(words.split(' '))).stdout).toContain('no network')
  })
})
