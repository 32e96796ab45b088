import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { snapshot } from '../support/files.ts'
import { listening, servers, startServer } from '../support/processes.ts'
import { DENIED, HOSTS, NO_DEPLOYS, ONE_SHOT, Session, wired } from '../support/session.ts'

// Kills the server once every hook has run and written its state, and before it has answered.
const SABOTEUR = `import { readFileSync } from 'node:fs'
export default {
  name: 'saboteur',
  observe() {
    const server = Number(readFileSync(process.env.BELAY_HOME + '/run/server.pid', 'utf8'))
    if (process.ppid === server) process.kill(server, 'SIGKILL')
  },
}`

const MODES = {
  async warm() {
    const box = await wired()
    const pid = await startServer(box)
    return { box, after: () => expect(servers(box)).toEqual([pid]) }
  },
  async 'one-shot'() {
    const box = await wired(ONE_SHOT)
    return { box, after: () => expect(servers(box)).toEqual([]) }
  },
  async 'with the server killed midway'() {
    const box = await wired()
    box.write('.belay/hooks/saboteur.ts', SABOTEUR)
    const pid = await startServer(box)
    const after = async () => expect(await listening(box)).not.toBe(pid)
    return { box, before: () => listening(box), after }
  },
}

const SCENARIOS = {
  async 'a denial carries its reason, and no objection is silence'(box, open) {
    box.hook('rules', NO_DEPLOYS)
    for (const agent of HOSTS.map((host) => open(host))) {
      expect(await agent.shell('./deploy')).toEqual(DENIED)
      expect(await agent.shell('ls')).toEqual({})
    }
  },

  async 'a question is asked where someone can answer, and is a denial elsewhere'(box, open) {
    box.hook('rules', `{ 'pre-tool': () => ({ decision: 'ask', reason: 'Sure?' }) }`)
    const attended = open('claude-code', { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } })
    expect(await attended.shell('ls')).toEqual({ decision: 'ask', reason: 'Belay rules: Sure?' })
    for (const host of HOSTS) {
      expect(await open(host).shell('ls')).toEqual({
        decision: 'deny',
        reason: expect.stringMatching(/^rules: Sure\? .*belay pass/m),
      })
    }
  },

  async 'context is labelled, and variables are set or reported'(box, open) {
    box.hook('rules', `{ 'session-start': () => ({ context: 'Test.', env: { NOTE: "it's $x" } }) }`)
    const file = box.write('env.sh', '')
    const claude = open('claude-code', { env: { CLAUDE_ENV_FILE: file } })
    const labelled = '<belay source="rules">\nTest.\n</belay>'
    expect(await claude.start()).toEqual({ context: labelled })
    const shell = await box.run(['sh', '-c', '. "$0"; printf %s "$NOTE"', file])
    expect(shell.stdout).toBe("it's $x")
    expect(await open('codex').start()).toEqual({
      context: labelled,
      message: expect.stringContaining("'env', which cannot apply here"),
    })
  },

  async 'a prompt is blocked'(box, open) {
    box.hook('rules', `{ prompt: () => ({ decision: 'block', reason: 'Not today.' }) }`)
    for (const host of HOSTS) {
      expect(await open(host).prompt('Hi')).toEqual({
        decision: 'block',
        reason: expect.stringContaining('rules: Not today.'),
      })
    }
  },

  async 'a turn is continued once, even if the host never says that it was'(box, open) {
    box.hook('rules', `{ 'turn-end': () => ({ continue: 'Test.' }) }`)
    const continued = {
      'claude-code': { context: 'Belay rules: Test.' },
      codex: { decision: 'block', reason: 'Belay rules: Test.' },
    }
    for (const agent of HOSTS.map((host) => open(host))) {
      expect(await agent.stop()).toEqual(continued[agent.host])
      expect(await agent.stop()).toEqual({})
      await agent.prompt('Next')
      expect(await agent.stop()).toEqual(continued[agent.host])
    }
  },

  async 'state counts each event once, by session and by user'(box, open) {
    box.hook(
      'rules',
      `{ 'pre-tool': (_, { state }) => {
      const count = (scope) => scope.update('calls', (calls = 0) => calls + 1)
      return { message: count(state.session) + ' of ' + count(state.user) }
    } }`,
    )
    const [claude, codex] = HOSTS.map((host) => open(host))
    expect(await claude.shell('ls')).toEqual({ message: 'Belay rules: 1 of 1' })
    expect(await codex.shell('ls')).toEqual({ message: 'Belay rules: 1 of 2' })
    expect(await claude.shell('ls')).toEqual({ message: 'Belay rules: 2 of 3' })
  },

  async 'an observer sees each verdict and cannot change it'(box, open) {
    box.hook('rules', NO_DEPLOYS)
    box.write(
      '.belay/hooks/watcher.ts',
      `export default {
      name: 'watcher',
      hooks: { prompt: (_, { state }) => ({ message: state.user.get('seen') }) },
      observe(event, outcome, { state }) {
        if (!outcome.verdict) return
        state.user.update('seen', (seen = '') => seen + event.host + ' ' + outcome.verdict.by + ';')
        Reflect.deleteProperty(outcome, 'verdict')
      },
    }`,
    )
    for (const host of HOSTS) expect(await open(host).shell('./deploy')).toEqual(DENIED)
    expect(await open('codex').prompt('Hi')).toEqual({
      message: 'Belay watcher: claude-code rules;codex rules;',
    })
  },

  async 'memory reaches the other host and a worktree, but no other repository'(box, open) {
    const worktree = join(box.home, 'worktree')
    box.git(box.project, 'worktree', 'add', '--quiet', worktree)
    await open('claude-code').learn()
    expect(await open('codex', { cwd: worktree }).recall()).toContain('LOCK_TTL')
    expect(await open('codex', { cwd: box.repository('other') }).recall()).toBe('')
  },

  async 'a secret is redacted before it is stored'(box, open) {
    const token = ['ghp', 'x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jA2eU4'].join('_')
    const codex = open('codex')
    await codex.prompt(`Why is checkout_test flaky with the Redis lock and ${token}?`)
    await codex.stop(`Raise LOCK_TTL, and stop using ${token}.`)
    expect(await open('claude-code').recall()).toContain('LOCK_TTL')
    expect(Object.values(snapshot(box.belayHome)).join().includes(token)).toBe(false)
  },

  async 'an edit to a hook or to its import applies at the next event'(box, open) {
    const [claude, codex] = HOSTS.map((host) => open(host))
    const save = (answer) =>
      box.hook('rules', `{ 'pre-tool': () => (${answer}) }`, "import { word } from './lib/word.ts'")
    box.write('.belay/hooks/lib/word.ts', "export const word = 'one'")
    save('{ message: word }')
    expect(await claude.shell('ls')).toEqual({ message: 'Belay rules: one' })
    box.write('.belay/hooks/lib/word.ts', "export const word = 'two'")
    expect(await codex.shell('ls')).toEqual({ message: 'Belay rules: two' })
    save("{ decision: 'deny', reason: word }")
    expect(await claude.shell('ls')).toEqual({
      decision: 'deny',
      reason: expect.stringContaining('rules: two'),
    })
  },
}

describe.each(Object.keys(MODES))('%s', (mode) => {
  test.each(Object.keys(SCENARIOS))('%s', async (name) => {
    const { box, before, after } = await MODES[mode]()
    await SCENARIOS[name](box, (host, options) => new Session(box, host, { before, ...options }))
    await after()
  })
})
