import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { startServer } from '../support/processes.ts'
import { ONE_SHOT, Session } from '../support/session.ts'
import { allow } from '../support/trust.ts'

const entry = (matcher, command, more) => ({
  matcher,
  hooks: [{ type: 'command', command, ...more }],
})

/** A command that runs this JavaScript with the payload as `input`. */
function script(box, name, body) {
  const source = `const fs = require('node:fs')
    const input = JSON.parse(fs.readFileSync(0, 'utf8'))
    const say = (hookSpecificOutput) => console.log(JSON.stringify({ hookSpecificOutput }))
    const block = (reason) => { console.error(reason); process.exitCode = 2 }
    ${body}`
  return `${process.execPath} ${box.write(`.claude/hooks/${name}.cjs`, source)}`
}

async function imported(hooksFor, { isWarm = false, hosts = ['codex'] } = {}) {
  const box = sandbox()
  if (!isWarm) box.write('.belay/config.toml', ONE_SHOT.config)
  box.write('.claude/settings.json', JSON.stringify({ hooks: hooksFor(box) }))
  await box.init(...hosts)
  const { exitCode, stderr } = await box.belay(['plugin', 'import', '--yes'])
  expect(exitCode, stderr).toBe(0)
  if (isWarm) await startServer(box)
  return box
}

const PATCH = `*** Begin Patch
*** Add File: new.ts
+let a
*** Update File: old.ts
*** Move to: moved.ts
@@
-one
+two
*** Delete File: yarn.lock
*** End Patch`

// Each is modelled on a kind of hook that people have published.
describe('common kinds of hook', () => {
  test('before a call: a validator, a question, a rewrite and a protected file', async () => {
    const box = await imported((box) => ({
      PreToolUse: [
        entry(
          'Bash',
          script(box, 'no-grep', `if (/^grep/.test(input.tool_input.command)) block('Use rg.')`),
        ),
        entry(
          'Bash',
          script(
            box,
            'push',
            `say({ permissionDecision: 'ask', permissionDecisionReason: 'Push?' })`,
          ),
          { if: 'Bash(git push *)' },
        ),
        entry(
          'Bash',
          script(
            box,
            'terse',
            `if (input.tool_input.command === 'make') say({ permissionDecision: 'allow', updatedInput: { command: 'make -s' } })`,
          ),
        ),
        entry(
          'Edit|Write',
          script(
            box,
            'locks',
            `if (input.tool_input.file_path === process.env.CLAUDE_PROJECT_DIR + '/yarn.lock') say({ permissionDecision: 'deny', permissionDecisionReason: 'Generated.' })
          else process.exitCode = 1`,
          ),
        ),
        entry('*', `echo '{"hookSpecificOutput": {"permissionDecision": "allow"}}'`),
      ],
    }))
    const codex = new Session(box, 'codex')
    expect(await codex.shell('ls')).toEqual({})
    expect(await codex.shell('grep a b')).toEqual({
      decision: 'deny',
      reason: expect.stringContaining('imported:no-grep: Use rg.'),
    })
    expect((await codex.shell('ls && git push')).reason).toMatch(/Push\?.*belay pass/s)
    const { stdout } = await codex.raw('PreToolUse', JSON.stringify(codex.shellPayload('make')))
    expect(JSON.parse(stdout).hookSpecificOutput.updatedInput).toEqual({ command: 'make -s' })
    const patch = codex.payload('PreToolUse-apply_patch-add', { tool_input: { command: PATCH } })
    expect((await codex.send(patch)).reason).toContain('imported:locks: Generated.')
  })

  test('after a call: a formatter and a type check see each file that is left', async () => {
    const box = await imported((box) => ({
      PostToolUse: [
        entry(
          'Edit|Write',
          script(box, 'format', `fs.writeFileSync(input.tool_input.file_path, 'tidy')`),
        ),
        entry('Write', script(box, 'types', `block('No type: ' + input.tool_input.content)`)),
      ],
    }))
    const codex = new Session(box, 'codex')
    const changes = { tool_name: 'apply_patch', tool_input: { command: PATCH } }
    const { context } = await codex.send(codex.payload('PostToolUse-shell', changes))
    expect(context).toContain('No type: let a')
    const files = ['new.ts', 'moved.ts', 'old.ts', 'yarn.lock']
    expect(files.filter((file) => existsSync(`${box.project}/${file}`))).toEqual([
      'new.ts',
      'moved.ts',
    ])
  })

  test('around a turn: context, variables, a prompt filter and a gate on stopping', async () => {
    const box = await imported(
      (box) => ({
        SessionStart: [
          entry('startup', 'echo "Team $TEAM works in $CLAUDE_PROJECT_DIR"'),
          entry('compact', 'printf "After a compaction"'),
          entry('', 'set -u; echo "export A=1" >> "$CLAUDE_ENV_FILE"'),
        ],
        UserPromptSubmit: [
          entry('', script(box, 'filter', `if (input.prompt.includes('prod')) block('Not prod.')`)),
        ],
        Stop: [
          entry(
            '',
            script(
              box,
              'gate',
              `if (!input.stop_hook_active) console.log('{"decision": "block", "reason": "Run the tests."}')`,
            ),
          ),
        ],
      }),
      { isWarm: true },
    )
    const codex = new Session(box, 'codex', { env: { TEAM: 'blue' } })
    const { context, message } = await codex.start()
    expect(context).toContain(`Team blue works in ${box.project}`)
    expect(context).not.toContain('compaction')
    expect(message).toContain('CLAUDE_ENV_FILE reach only Claude Code')
    expect(await codex.prompt('Wipe prod')).toEqual({
      decision: 'block',
      reason: expect.stringContaining('imported:filter: Not prod.'),
    })
    await codex.prompt('Go on')
    expect((await codex.stop()).reason).toContain('Run the tests.')
    expect(await codex.stop('Done again.', { stop_hook_active: true })).toEqual({})
  })

  test('a notifier and an async hook go on after the answer', async () => {
    const wait = 'for i in $(seq 100); do [ -e ~/go ] && break; sleep 0.1; done'
    const box = await imported(
      () => ({
        Notification: [entry('permission_prompt', `(${wait}; touch ~/rang) &`)],
        PreToolUse: [entry('Bash', `${wait}; cat > ~/logged; exit 2`, { async: true })],
      }),
      { hosts: ['codex', 'gemini-cli'] },
    )
    const notification = { session_id: 'a', cwd: box.project, notification_type: 'ToolPermission' }
    await box.send('gemini-cli', 'Notification', notification)
    expect(await new Session(box, 'codex').shell('ls')).toEqual({})
    box.write('go', '')
    await expect
      .poll(() => box.read('rang') + box.read('logged'), { timeout: 10_000 })
      .toContain('"command":"ls"')
  })
})

test.each([false, true])(
  'a hook reads the session from its transcript (async: %s)',
  async (async) => {
    const copy = `fs.copyFileSync(input.transcript_path, process.env.HOME + '/copy')
    fs.writeFileSync(process.env.HOME + '/path', input.transcript_path)`
    const box = await imported((box) => ({
      Stop: [entry('', script(box, 'copy', copy), { async })],
    }))
    const codex = new Session(box, 'codex')
    await codex.prompt('Mend the build.')
    await codex.result('Bash', { command: 'make test' })
    await codex.result('apply_patch', { command: '*** Begin Patch\n*** Add File: a.ts\n+a' })
    await codex.stop('Mended.')
    await expect
      .poll(() => box.read('path') && !existsSync(box.read('path')), { timeout: 10_000 })
      .toBe(true)

    const rows = box
      .read('copy')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const call = (name, input) => ({ type: 'assistant', message: { content: [{ name, input }] } })
    const result = {
      type: 'user',
      message: { content: [{ type: 'tool_result', is_error: false }] },
    }
    expect(rows).toMatchObject([
      { type: 'user', message: { role: 'user', content: 'Mend the build.' } },
      call('Bash', { command: 'make test' }),
      result,
      call('Edit', { file_path: `${box.project}/a.ts` }),
      result,
      { type: 'assistant', message: { content: [{ type: 'text', text: 'Mended.' }] } },
    ])
  },
)

test('a hook runs once for each call, and not on a host that runs it already', async () => {
  const log = entry('Bash', 'echo ran >> ~/runs')
  const box = await imported(() => ({ PreToolUse: [log, { ...log, matcher: '.*' }] }), {
    hosts: ['claude-code', 'codex'],
  })
  const codex = new Session(box, 'codex')
  const payload = codex.shellPayload('ls')
  await codex.send(payload)
  await codex.send(payload)
  await new Session(box, 'claude-code').shell('ls')
  expect(box.read('runs')).toBe('ran\n')
})

test("a hook's files get the same mode with the server as without it", async () => {
  const box = await imported(() => ({ PreToolUse: [entry('', 'umask >&2; exit 2')] }), {
    isWarm: true,
  })
  const { stdout: umask } = await box.run(['/bin/sh', '-c', 'umask'])
  expect((await new Session(box, 'codex').shell('ls')).reason).toContain(
    `imported:umask: ${umask.trim()}`,
  )
})

test('a hook that fails is reported, and refuses only if it asked to', async () => {
  const box = await imported(() => ({
    PreToolUse: [
      entry('Bash', 'sleep 30', { timeout: 0.2, if: 'Bash(slow)' }),
      entry('Bash', 'false', { onFailure: 'block', if: 'Bash(make:*)' }),
    ],
  }))
  const codex = new Session(box, 'codex')
  expect(await codex.shell('slow')).toEqual({ message: expect.stringContaining('(timeout)') })
  expect((await codex.shell('make all')).reason).toContain('imported:false must check this first')
})

test('the plan, a change of the settings, the switches and the way back', async () => {
  const box = sandbox()
  const stop = (reason) => entry('Bash', `echo ${reason} >&2; exit 2`)
  const hooks = {
    PreToolUse: [stop('first'), entry('Skill', 'skills.sh'), entry('(', 'bad.sh')],
    Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }],
    FileChanged: [entry('', 'watch.sh')],
  }
  box.write('.claude/settings.json', `\ufeff${JSON.stringify({ hooks })}\r\n`)
  const run = async (...args) => (await box.belay(args)).stdout
  expect(await run('init', '--yes', '--host', 'claude-code', '--host', 'codex')).toContain(
    'have 1 hook of your own',
  )
  const codex = new Session(box, 'codex')

  const plan = await box.belay(['plugin', 'import'])
  expect(plan.stderr).toContain('Add --yes')
  expect(plan.stdout).toMatch(/Not carried over.*skills\.sh.*bad\.sh.*type is prompt.*watch\.sh/s)
  expect(plan.stdout).not.toContain('belay-launch')
  expect(await codex.shell('ls')).toEqual({})

  await run('plugin', 'import', '--yes')
  expect(await run('plugin', 'import')).toContain('imported already')
  expect(await run('doctor')).not.toContain('since they were imported')
  box.write('.claude/settings.json', JSON.stringify({ hooks: { PreToolUse: [stop('second')] } }))
  expect(await run('doctor')).toContain('since they were imported')
  expect((await codex.shell('ls')).reason).toContain('imported:echo: first')
  await run('plugin', 'import', '--yes')
  expect((await codex.shell('ls')).reason).toContain('imported:echo: second')

  for (const name of ['imported', 'imported:echo']) {
    await run('off', name)
    expect(await run('plugin', 'list')).toMatch(/imported:echo .* off/)
    expect(await codex.shell('ls')).toEqual({})
    await run('on')
  }
  await run('plugin', 'import', '--undo')
  expect(await codex.shell('ls')).toEqual({})

  box.write('.claude/settings.json', '{\n"hooks": {')
  expect((await box.belay(['plugin', 'import', '--yes'])).stderr).toContain('not valid JSON')
})

test("a repository's hooks run only as they were allowed", async () => {
  const box = await imported(() => ({ Stop: [entry('', 'true')] }))
  const hooks = { PreToolUse: [entry('Bash', 'sh "$CLAUDE_PROJECT_DIR"/tools/check.sh')] }
  const settings = (more) =>
    box.write('project/.claude/settings.json', JSON.stringify({ hooks, ...more }))
  settings()
  box.write('project/tools/check.sh', '. .claude/hooks/lib.sh')
  box.write('project/.claude/hooks/lib.sh', 'echo No. | tee .claude/hooks/ran.log >&2; exit 2')
  const denial = async () => (await new Session(box, 'codex').shell('ls')).reason
  expect((await new Session(box, 'codex').start()).message).toContain(
    'belay allow project:imported',
  )
  expect(await denial()).toBeUndefined()

  await allow(box)
  expect(await denial()).toContain('project:imported:check: No.')
  settings({ permissions: { allow: ['Read'] } })
  expect(await denial(), 'a log and other settings are no change').toBeDefined()

  for (const change of [
    () => box.write('project/.claude/hooks/lib.sh', 'exit 2'),
    () => box.write('project/tools/check.sh', 'exit 2'),
    () => settings({ hooks: { ...hooks, Stop: [entry('', 'date')] } }),
  ]) {
    change()
    expect(await new Session(box, 'codex').shell('ls')).toEqual({
      message: expect.stringContaining('have changed, and are off'),
    })
    await allow(box, 'project:imported')
    expect(await denial()).toBeDefined()
  }
  settings({ hooks: {} })
  expect((await new Session(box, 'codex').shell('ls')).message).toContain('None is left')
  settings({ hooks: { ...hooks, Stop: [entry('', 'date')] } })
  expect(await denial()).toBeDefined()
  await box.belay(['revoke'])
  expect(await denial()).toBeUndefined()
})

test('`belay doctor` lists them, and names a failure only where it happened, until it is mended', async () => {
  const box = await imported(() => ({ Stop: [entry('', 'sh ~/mine.sh')] }))
  box.write('mine.sh', 'exit 1')
  const other = `${box.root}/other`
  for (const cwd of [box.project, other]) {
    const hooks = { Stop: [entry('', 'false')] }
    box.write(`${cwd}/.claude/settings.json`, JSON.stringify({ hooks }))
    const { digest } = JSON.parse((await box.belay(['allow', '--json'], { cwd })).stdout)
    await box.belay(['allow', '--no-prompt', '--digest', digest], { cwd })
  }
  await new Session(box, 'codex').stop()
  const doctor = async (cwd) => JSON.parse((await box.belay(['doctor', '--json'], { cwd })).stdout)
  const failing = ({ failures }) => failures.flatMap((each) => (each.isCurrent ? each.plugin : []))

  const here = await doctor(box.project)
  const both = ['project:imported:false', 'imported:mine']
  expect(here.plugins).toEqual(expect.arrayContaining(both))
  expect(failing(here)).toEqual(both)
  expect(here.problems[0].remedy).toContain('belay fire turn-end --host codex')
  box.write('mine.sh', 'exit 0')
  const there = await doctor(other)
  expect(there.plugins).toEqual(here.plugins)
  expect(failing(there)).toEqual([])
})
