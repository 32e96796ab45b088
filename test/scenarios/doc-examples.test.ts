import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { runExamples, stepsOf, succeeded } from '../support/examples.ts'
import { sandbox } from '../support/index.ts'
import { manual, readPage } from '../support/markdown.ts'
import { NO_DEPLOYS, ONE_SHOT, Session } from '../support/session.ts'
import { addOverlay, allow } from '../support/trust.ts'
import { Worker } from '../support/work.ts'

const PLUGIN = {
  '.claude-plugin/plugin.json': '{ "name": "notes", "hooks": "./hooks/claude.json" }',
  'hooks/claude.json': JSON.stringify({
    hooks: { SessionStart: [handled({ matcher: 'startup|resume' })], Stop: [handled()] },
  }),
  'hooks/run.sh': 'echo hello\n',
}

function handled(group) {
  const command = `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"`
  return { ...group, hooks: [{ type: 'command', command, timeout: 5 }] }
}

const SCENES = {
  'README.md': {
    async prepare(box) {
      await box.init('claude-code')
      box.write('project/src/draft.ts', 'export const draft = true\n')
      box.write('project/notes/plan.md', 'A plan.')
      const agent = new Worker(box)
      await agent.prompt('Move the ledger tables to the new schema')
      await agent.result('Edit', { file_path: `${box.project}/db/ledger.sql` })
      await agent.make('rm notes/plan.md')
      await agent.send(agent.payload('StopFailure-rate_limit'))
    },
    elsewhere: [
      [/^npm start/, 'test/clients/install.test.ts'],
      [/^npm test/, 'It is this suite.'],
    ],
  },

  'docs/audit.md': {
    lasting: /--follow/,
    async prepare(box) {
      box.write('.belay/config.toml', ONE_SHOT.config)
      box.hook('rules', NO_DEPLOYS)
      await box.init('claude-code')
      await new Session(box).shell('deploy')
    },
  },

  'docs/handoff.md': {
    readers: {
      async text(box, { text }) {
        await box.init('claude-code')
        const session = Object.assign(new Session(box), { id: text.trim().split(' ').at(-1) })
        await session.prompt('Move the ledger tables to the new schema, one at a time')
        await session.result('Edit', { file_path: `${box.project}/db/ledger.sql` })
        await session.prompt('No, leave the audit table')
        await session.result('TodoWrite', { todos: [{ content: 'Drop the old views' }] })
        await session.result('Bash', { command: 'make test' }, 'Exit code 2')
        await session.send(session.payload('StopFailure-rate_limit'))
        const { context } = await new Session(box).start()
        expect(context.replace(/\d+ min ago/, 'just now')).toContain(text.trim())
      },
    },
  },

  'docs/import.md': {
    async prepare(box) {
      const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] }
      box.write('.claude/settings.json', JSON.stringify({ hooks }))
      box.write('project/.claude/settings.json', JSON.stringify({ hooks }))
      await box.init('codex')
    },
    asking: /^belay plugin import +#/,
  },

  'docs/known-errors.md': {
    readers: {
      async text(box, { text }) {
        await box.init('claude-code')
        const failure = ['Bash', { command: 'python seed.py' }, 'bash: python: command not found']
        const first = new Session(box)
        await first.result(...failure)
        await first.result('Bash', { command: 'python3 seed.py' })
        expect((await new Session(box).result(...failure)).context).toContain(text.trim())
      },
    },
  },

  'docs/memory.md': {
    readers: {
      async text(box, { text }) {
        await box.init('claude-code')
        const note = 'Why does invoice_export drop the last row? The writer was never flushed.'
        const { id } = JSON.parse((await box.belay(['memory', 'add', note, '--json'])).stdout)
        const { message } = await new Session(box).prompt('invoice_export drops the last row again')
        expect(message).toContain(text.trim().replace(/\b[0-9a-f]{12}\b/, id))
      },
    },
  },

  'docs/memory-commands.md': {
    readers: {
      async json(box, { text, at }) {
        succeeded(await box.belay(['memory', 'import', '-'], { input: text }), at)
        const { at: time, ...given } = JSON.parse(text)
        const stored = JSON.parse(
          succeeded(await box.belay(['memory', 'show', given.id, '--json']), at),
        )
        expect(stored).toMatchObject(given)
        expect(Date.parse(stored.at)).toBe(Date.parse(time))
      },
    },
  },

  'docs/overlays.md': {
    readers: {
      async toml(box, { text, at }) {
        await addOverlay(box, 'example', {
          'overlay.cfg': text,
          'hooks/start.py': '',
          'hooks/guard.sh': `echo '{"decision": "deny", "reason": "Not today."}'`,
        })
        await allow(box, 'example')
        const fired = await box.belay(['fire', 'pre-tool', '--command', 'ls'])
        expect(succeeded(fired, at)).toMatch(/Verdict: deny.*Not today/)
      },
    },
  },

  'docs/plugin-check.md': {
    async prepare(box) {
      for (const [path, text] of Object.entries(PLUGIN)) {
        box.write(`project/plugins/notes/${path}`, text)
      }
    },
    readers: {
      async json(box, { text, at }) {
        const hashOf = (path) => createHash('sha256').update(PLUGIN[path]).digest('hex')
        const pins = text.replace(/"([^"]+)": "\w+…"/g, (_, path) => `"${path}": "${hashOf(path)}"`)
        const written = box.read('project/plugins/notes/belay-pins.json')
        expect(JSON.parse(pins), at).toEqual(JSON.parse(written))
      },
    },
  },

  'docs/publishing.md': {
    async prepare(box) {
      box.write('project/notes.ts', `export default { name: 'notes', hooks: { prompt() {} } }`)
    },
  },

  'docs/sync.md': { elsewhere: [[/^belay sync/, 'test/clients/sync.test.ts']] },

  'docs/teams.md': {
    async prepare(box) {
      box.write('project/.belay/hooks/team.ts', `export default { name: 'team', hooks: {} }`)
    },
    elsewhere: [[/npm install/, 'test/clients/teams.test.ts']],
  },

  'docs/trust.md': {
    asking: /--digest/,
    async prepare(box) {
      box.write('project/.belay/hooks/rules.ts', `export default { name: 'rules', hooks: {} }`)
      await addOverlay(box, 'shell-guard', { 'overlay.cfg': '', 'hook.sh': '' })
      const { digest } = JSON.parse((await box.belay(['allow', '--json'])).stdout)
      return { 'sha256:…': digest }
    },
  },

  'docs/undo.md': {
    async prepare(box) {
      await box.init('claude-code')
      box.write('project/notes/plan.md', 'A plan.')
      box.write('project/src/cart.ts', 'export {}')
      await new Worker(box).make('rm notes/plan.md; echo > report.txt; echo >> src/cart.ts')
    },
  },

  // Any free port, since that one may be taken.
  'docs/ui.md': { lasting: /^belay ui/, prepare: async () => ({ 4780: '0' }) },
}

const PAGES = manual().filter(({ blocks }) => blocks.length > 0)

test.each(PAGES)('the examples in $path work', async ({ path, blocks }) => {
  await runExamples(sandbox(), blocks, SCENES[path] ?? {})
})

test('each example that is left to another test is still there, and so is that test', () => {
  for (const [path, { elsewhere = [] }] of Object.entries(SCENES)) {
    const texts = readPage(path).blocks.flatMap((block) => [
      block.text,
      ...stepsOf(block).map(({ line }) => line),
    ])
    for (const [pattern, by] of elsewhere) {
      expect(texts, path).toContainEqual(expect.stringMatching(pattern))
      if (by.startsWith('test/')) expect(existsSync(by), by).toBe(true)
    }
  }
})

describe('a page fails', () => {
  test.each([
    ['a block that nothing runs', 'yaml', 'a: 1', /nothing runs/],
    ['a block with no language', '', 'belay log', /nothing runs/],
    ['a command that fails', 'sh', 'belay nonsense | cat', /unknown command/],
    ['other output than it shows', 'console', '$ echo one\ntwo', /'one' to be 'two'/],
    ['an unknown setting', 'toml', '[memory]\ncaptur = true', /page.md:1/],
    ['a type error', 'ts', "export const count: number = 'one'", /TS2322/],
  ])('with %s', async (_, language, text, failure) => {
    const { blocks } = readPage('page.md', `~~~${language}\n${text}\n~~~\n`)
    await expect(runExamples(sandbox(), blocks, {})).rejects.toThrow(failure)
  })
})
