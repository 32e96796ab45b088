import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { succeeded } from '../examples.ts'
import { readPage } from '../markdown.ts'
import { openConnection } from '../mcp.ts'
import { eventually, listening, servers, startServer } from '../processes.ts'
import { Sandbox } from '../sandbox.ts'
import { Session } from '../session.ts'
import { addOverlay, allow } from '../trust.ts'
import { Installation, RELEASE } from './release.ts'

export const HOSTS = ['claude-code', 'codex', 'gemini-cli', 'copilot', 'opencode', 'cursor']
export const ARROW_PROMPT = 'The invoice export times out at:\n→ render_pdf\nWhat is slow there?'
export const ARROW_REPLY = 'render_pdf loaded the fonts for every page. They are cached now.'
export const PROTOTYPE_NOTE = 'The prototype parsed dates by hand'
export const FORGOTTEN = 'The staging password hint is the name of the cat'

const CONFIG = `# Mine.
[reminders]
unattended = true

[reminders.servers.gitmem]
`

/** `keep WORD` stores the word, and `tell` answers with what is stored. */
const KEEPER = `export default {
  name: 'keeper',
  hooks: {
    'pre-compact': () => ({ context: 'Held over from the compaction.' }),
    'pre-tool'({ tool }, { state }) {
      const [verb, word] = tool.command?.split(' ') ?? []
      if (verb === 'keep') for (const scope of [state.session, state.user]) scope.set('word', word)
      if (verb !== 'tell') return
      return { context: \`session \${state.session.get('word')}, user \${state.user.get('word')}\` }
    },
  },
}`

const OVERLAY = {
  'overlay.cfg': '[hooks]\npre-tool = { run = "guard.sh", match = ["execute"] }\n',
  'guard.sh': `grep -q -- --hasty && echo '{"decision": "deny", "reason": "No haste."}'; exit 0`,
}

export function releasedExamples() {
  const folder = join(RELEASE, 'examples')
  return readdirSync(folder)
    .filter((name) => !name.endsWith('.test.ts'))
    .map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }))
}

/** The programs on the release's page about hooks. */
export function releasedDocBlocks() {
  const { blocks } = readPage(join(RELEASE, 'docs/hooks.md'))
  return blocks.filter(({ language }) => language === 'ts')
}

/** A home in which every feature of the release has been used, through the release's own commands. */
export class UsedHome {
  installation = new Installation()
  box = new Sandbox(this.installation.dist)
  #backup = join(this.box.root, 'backup')

  folders = {
    project: this.box.project,
    clone: join(this.box.home, 'shop'),
    secondClone: join(this.box.home, 'shop-2'),
    switchedOff: this.box.repository('private'),
    deleted: this.box.repository('prototype'),
  }

  sessions = {
    learned: new Session(this.box),
    arrow: new Session(this.box, 'codex'),
    /** Still under way at the upgrade. */
    open: new Session(this.box),
    compacted: new Session(this.box, 'codex'),
  }

  /** The ids of what the tests refer to: memories, a guard stop and the unfinished turn. */
  ids = {}

  async create() {
    const { box } = this
    this.installation.installRelease()
    box.write('.belay/config.toml', CONFIG)
    box.write('.claude/settings.json', '{\r\n\t"model": "opus"\r\n}\r\n')
    box.write('.codex/config.toml', '# Mine.\nmodel = "gpt"\n')
    await box.init(...HOSTS)
    await this.run(['identity', 'enable'])
    await this.#addHooks()
    await startServer(box)

    const mcp = await openConnection(box)
    await this.#saveMemories(mcp)
    await this.#holdSessions(mcp)
    await mcp.client.close()
    await this.#stopCalls()
    await this.#useOtherFolders()

    await this.#stopServer()
    this.before = await this.read()
    const filter = (path) => !Object.values(this.folders).includes(path)
    cpSync(box.home, this.#backup, { recursive: true, preserveTimestamps: true, filter })
  }

  /** Puts the files and the package back. Folders stay, since their age tells projects apart. */
  async restore() {
    const { home, belayHome } = this.box
    await this.#stopServer()
    for (const name of readdirSync(belayHome)) {
      rmSync(join(belayHome, name), { recursive: true, maxRetries: 5 })
    }
    cpSync(this.#backup, home, { recursive: true, preserveTimestamps: true })
    this.installation.installRelease()
    this.sessions.open.turn = this.ids.openTurn
  }

  /** Upgrades under the release's running server, and returns that server's pid. */
  async upgrade() {
    await this.restore()
    await this.sessions.open.shell('ls')
    const pid = await listening(this.box)
    await this.sessions.open.shell('ls')
    this.installation.upgrade()
    return pid
  }

  async remove() {
    await this.box.remove()
    this.installation.remove()
  }

  async run(args, cwd) {
    return succeeded(await this.box.belay(args, { cwd }), `belay ${args.join(' ')}`)
  }

  async json(args, cwd) {
    return JSON.parse(await this.run([...args, '--json'], cwd))
  }

  async exported(cwd) {
    return parseLines(await this.run(['memory', 'export'], cwd))
  }

  /** What is stored, as the installed build's commands print it. */
  async read() {
    return {
      memories: await this.exported(),
      trail: parseLines(await this.run(['log', '--all', '--jsonl'])),
      accounts: await this.json(['identity', 'list']),
      statuses: await this.json(['identity', 'statuses']),
    }
  }

  async postStatus(mcp, session, text) {
    const tool = { tool_name: 'mcp__belay__post_status', mcp_server: { name: 'belay' } }
    const payload = session.payload('PreToolUse-mcp', tool)
    await session.send(payload)
    const meta = { 'claudecode/toolUseId': payload.tool_use_id }
    expect(await mcp.call('post_status', { text }, meta)).toMatchObject({ isError: false })
  }

  async #addHooks() {
    const { box } = this
    for (const { text } of [...releasedExamples(), ...releasedDocBlocks()]) {
      const name = text.match(/definePlugin\(\{\s*name: '(.+?)'/)?.[1]
      if (name) box.write(`.belay/hooks/${name}.ts`, text)
    }
    box.write('.belay/hooks/keeper.ts', KEEPER)
    box.write(
      'project/.belay/hooks/keeper.ts',
      KEEPER.replace('`session', '`project hook: session'),
    )
    await allow(box)
    await addOverlay(box, 'team', OVERLAY)
    await allow(box, 'team')
  }

  async #saveMemories(mcp) {
    const add = async (...args) => (await this.json(args)).id
    const { ids } = this
    await add('memory', 'add', 'Les migrations passent par « make db », 数据库迁移')
    await add('memory', 'add', '--pin', 'Releases are cut on Tuesdays')
    await add('memory', 'add', '--user', 'I prefer tabs in Makefiles')
    ids.superseded = await mcp.save('The queue runs on RabbitMQ')
    ids.successor = await mcp.save('The queue runs on Kafka', { supersedes: [ids.superseded] })
    ids.lesson = await add('lesson', 'add', 'Run the migration check first', '--when', 'git push')
    ids.forgotten = await add('memory', 'add', FORGOTTEN)
    await this.run(['memory', 'forget', ids.forgotten])
    const line = { id: 'db-1', text: 'Backups run nightly', at: '2024-03-01', ticket: 'OPS-7' }
    await this.run(['memory', 'import', this.box.write('import.jsonl', JSON.stringify(line))])
  }

  async #holdSessions(mcp) {
    const { learned, arrow, open, compacted } = this.sessions
    await learned.start()
    await learned.learn()
    await this.postStatus(mcp, learned, 'Fixed the flaky test.')
    await learned.send(learned.payload('SessionEnd-other'))

    await arrow.prompt(ARROW_PROMPT)
    await arrow.shell('deploy --prod')
    await arrow.stop(ARROW_REPLY)

    await open.start()
    expect(await open.recall()).toContain('LOCK_TTL')
    this.ids.openTurn = open.turn
    await this.postStatus(mcp, open, 'Looking at the lock.')
    await open.shell('keep plum')
    expect((await open.shell('git push')).decision).toBe('deny')
    const answer = { id: this.ids.lesson, verdict: 'applying', evidence: 'The check has passed.' }
    await mcp.call('confirm_lessons', { answers: [answer] })
    // One short of the fifty at which the docs' `pace` hook speaks.
    for (let calls = 0; calls < 48; calls++) await open.send(open.payload('PostToolUse-read'))
    await open.send(open.payload('PostToolUse-edit'))

    await compacted.send(compacted.payload('PreCompact-manual'))
    await mcp.call('close_session', { declined: true })
  }

  async #stopCalls() {
    const session = new Session(this.box, 'codex')
    const stop = async (folder) => {
      this.box.write(`project/${folder}/draft.ts`, 'Not committed')
      return (await session.shell(`rm -rf ${folder}`)).reason.match(/belay pass (\w+)/)[1]
    }
    await this.run(['pass', await stop('passed')])
    this.ids.stop = await stop('stopped')
    await this.run(['off', 'guard.database'])
  }

  async #useOtherFolders() {
    const { box } = this
    const { clone, secondClone, switchedOff, deleted } = this.folders
    box.git(box.repository('shop'), 'remote', 'add', 'origin', 'git@example.com:acme/shop.git')
    box.git(box.home, 'clone', '--quiet', clone, secondClone)
    box.git(secondClone, 'remote', 'set-url', 'origin', 'https://example.com/acme/shop')
    await this.run(['memory', 'add', 'Prices are kept in cents'], clone)
    await this.run(['memory', 'add', 'Carts expire after a week'], secondClone)
    // The same text has the same id in both clones.
    for (const cwd of [clone, secondClone]) await this.run(['memory', 'add', 'VAT is 20%'], cwd)
    await this.run(['off', 'protect-files', '--project'], clone)
    await this.run(['off', '--project'], switchedOff)
    await this.run(['memory', 'add', PROTOTYPE_NOTE], deleted)
    rmSync(deleted, { recursive: true })
  }

  async #stopServer() {
    // An event may have started a server that does not answer yet.
    await eventually(async () => {
      await this.run(['server', 'stop'])
      expect(servers(this.box)).toEqual([])
    })
  }
}

function parseLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}
