import { chmodSync, existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { gone } from '../support/processes.ts'
import { HOSTS, Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'
import { addOverlay, allow } from '../support/trust.ts'

const GUARD =
  '[hooks]\npre-tool = { run = "guard.sh", match = ["execute"], on_failure = "refuse" }\n'
const NO_FORCE = `grep -q -- --force && echo '{"decision": "deny", "reason": "No force."}'; exit 0`

async function withOverlay(box, files, name = 'team') {
  await addOverlay(box, name, files)
  await allow(box, name)
  return box
}

test.each(WARM_AND_ONE_SHOT)(
  '%s, an overlay is off, then on, then refuses once changed',
  async (_, setUp) => {
    const box = await setUp()
    await addOverlay(box, 'team', { 'overlay.cfg': GUARD, 'guard.sh': NO_FORCE })
    const session = new Session(box)
    expect((await session.start()).message).toContain('hook-not-allowed')
    expect(await session.shell('make --force')).toEqual({})

    await allow(box, 'team')
    for (const host of HOSTS) {
      expect(await new Session(box, host).shell('make --force')).toEqual({
        decision: 'deny',
        reason: expect.stringContaining('team: No force.'),
      })
    }
    expect(await session.shell('make')).toEqual({})

    box.write('sources/team/overlay.cfg', '')
    expect((await box.belay(['overlay', 'sync'])).stdout).toContain('team is updated')
    expect((await session.shell('make')).reason).toContain('belay allow team')
    expect(await session.send(session.payload('PreToolUse-read'))).toEqual({})
    await box.belay(['overlay', 'remove', 'team'])
    expect(await session.shell('make --force')).toEqual({})
  },
)

test("a hook gets the closed payload and its own variables, in its snapshot, and none of the host's", async () => {
  const hook = `const fs = require('fs'); const { env, argv } = process
    const seen = { payload: JSON.parse(fs.readFileSync(0)), env, event: argv[2], cwd: process.cwd() }
    fs.writeFileSync(env.AOS_OVERLAY_STATE + '/seen', JSON.stringify(seen)); console.error('a remark')`
  const manifest = '---\nenv:\n  MODE: ${NOT_SET:-strict}\nhooks:\n  post-tool: {}\n---\n'
  const box = await withOverlay(await wired(), { 'OVERLAY.md': manifest, 'hook.cjs': hook })
  const session = new Session(box, 'claude-code', {
    env: { ANTHROPIC_API_KEY: 'key', CLAUDECODE: '1' },
  })
  expect(
    await session.send(session.payload('PostToolUse-shell', { tool_input: { command: 'ls' } })),
  ).toEqual({})

  const { payload, env, event, cwd } = JSON.parse(box.read('.belay/overlays/.state/team/seen'))
  expect(payload).toEqual({
    event,
    harness: 'claude-code',
    cwd: box.project,
    session: expect.not.stringContaining(session.id),
    tool: { kind: 'execute', name: 'Bash', input: { command: 'ls' } },
    status: 'completed',
  })
  expect(cwd).toContain('/snapshots/')
  expect(env).toMatchObject({ MODE: 'strict', AOS_HOOK_EVENT: 'post-tool', TEAM_OVERLAY_ROOT: cwd })
  expect(Object.keys(env).filter((name) => /CLAUDE|ANTHROPIC/.test(name))).toEqual([])
  expect(box.read('.belay/belay.log')).toContain('a remark')
})

test.each([
  ['timeout', 'sleep 30'],
  ['too-large', 'yes'],
  ['exit', 'echo private; exit 2'],
  ['grant', `echo '{"decision": "allow", "reason": "private"}'`],
  ['output', 'echo private'],
])('a guard that fails by %s refuses, unquoted, and its children end', async (cause, script) => {
  const files = {
    'overlay.cfg': GUARD,
    'guard.sh': `sleep 30 & echo $! > "$HOME/child"; ${script}`,
  }
  const box = await withOverlay(await wired({ config: '[overlays]\ntimeout = 2\n' }), files)
  const answer = await new Session(box).shell('ls')
  expect(answer).toMatchObject({ decision: 'deny', reason: expect.stringContaining(`(${cause})`) })
  expect(JSON.stringify(answer)).not.toContain('private')
  await gone(Number(box.read('child')))
})

test("an interpreter in the project's folders is not used", async () => {
  const box = await wired()
  chmodSync(box.write('project/bin/sh', '#!/bin/sh\ntouch "$HOME/hijacked"'), 0o755)
  await box.belay(['init', '--yes'], { env: { PATH: `${box.project}/bin:${box.env.PATH}` } })
  await withOverlay(box, { 'overlay.cfg': GUARD, 'guard.sh': NO_FORCE })
  expect((await new Session(box).shell('make --force')).reason).toContain('team: No force.')
  expect(existsSync(`${box.home}/hijacked`)).toBe(false)
})

test('overlays run by priority, set variables safely, and say what a host cannot do', async () => {
  const box = await wired()
  const printing = (output) =>
    `[ "$1" = session-start ] && cat <<'END'\n${JSON.stringify(output)}\nEND\nexit 0`
  const env = { GREETING: `it's $(touch no) "x"`, LD_AUDIT: '', LINES: 'a\nb' }
  const manifest = `priority = 9\nrequires = ["absent"]\n[hooks]\nsession-start = { sets = ${JSON.stringify(Object.keys(env))} }`
  await withOverlay(box, { 'hook.sh': printing({ context: 'last' }) }, 'alpha')
  await withOverlay(
    box,
    { 'overlay.cfg': manifest, 'hook.sh': printing({ context: 'first', env }) },
    'omega',
  )

  const CLAUDE_ENV_FILE = box.write('env-file', '')
  const { context, message } = await new Session(box, 'claude-code', {
    env: { CLAUDE_ENV_FILE },
  }).start()
  expect(context).toMatch(/first.*last/s)
  expect(message).toMatch(
    /(?=.*hook-not-applied)(?=.*requires the overlay absent)(?=.*LD_AUDIT \(env-sensitive)/s,
  )
  const { stdout } = await box.run([
    'sh',
    '-c',
    `. ${CLAUDE_ENV_FILE}; printf %s "$GREETING$LINES"`,
  ])
  expect(stdout).toBe(env.GREETING)
  expect((await new Session(box, 'codex').start()).message).toContain(
    'cd never fires on this host (hook-unsupported)',
  )
})

test('launch starts a program with the variables of pre-env, or not at all', async () => {
  const manifest = '[hooks]\npre-env = { run = "env.sh", on_failure = "refuse" }'
  const script = `[ -e "$HOME/fail" ] && exit 1; echo '{"MODE": "strict", "OLD": null}'`
  const box = await withOverlay(await wired(), { 'overlay.cfg': manifest, 'env.sh': script })
  const launch = () =>
    box.belay(['launch', '--', 'sh', '-c', 'echo $MODE $OLD $KEPT; exit 7'], {
      env: { OLD: 'old', KEPT: 'kept' },
    })
  expect(await launch()).toEqual({ stdout: 'strict kept\n', stderr: '', exitCode: 7 })
  box.write('fail', '')
  expect(await launch()).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('hook-refused'),
    exitCode: 1,
  })
})

test('an overlay comes from a git URL with the digest of its committed bytes', async () => {
  const box = await wired()
  const source = box.repository('Shell_Guard')
  box.write('Shell_Guard/.gitattributes', '* eol=crlf\n')
  box.write('Shell_Guard/hook.sh', 'exit 0\n')
  box.git(source, 'add', '.')
  box.git(source, 'commit', '-m', 'Add a hook')
  await box.belay(['overlay', 'add', `file://${source}`])
  await box.belay(['overlay', 'add', source, '--name', 'local'])
  const [local, cloned] = JSON.parse((await box.belay(['overlay', 'list', '--json'])).stdout)
  expect(cloned).toMatchObject({ name: 'shell-guard', status: 'not allowed', digest: local.digest })
})

test('a faulty manifest is named, and nothing is installed', async () => {
  const box = await wired()
  await expect(
    addOverlay(box, 'team', { 'overlay.cfg': '[hooks]\npre_tool = "x.sh"' }),
  ).rejects.toThrow('/hooks/pre_tool')
  expect((await box.belay(['overlay', 'list', '--json'])).stdout).toBe('[]\n')
})
