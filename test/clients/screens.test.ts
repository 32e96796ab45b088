import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { passCodeOf } from '../../src/runtime/passes/stops.ts'
import { sandbox } from '../support/index.ts'
import { play } from './play.ts'

// What the person sees in a client's own interface. One session for each plays every situation.

const HOUSE_RULES = `{
  'pre-tool': ({ tool }) => {
    if (tool.command === 'echo deploy') return { decision: 'deny', reason: 'CI deploys production.' }
  },
}`
const FLAKY = `{
  'pre-tool': ({ tool }) => {
    if (tool.command === 'echo lint') throw new Error('The linter is gone')
  },
}`

/** The shell and edits run unasked. Belay's tools have only what `belay init` approved. */
const ARGS = {
  'claude-code': ['--permission-mode', 'default', '--allowedTools', 'Bash,Write'],
  codex: ['--sandbox', 'danger-full-access'],
  'gemini-cli': ['--allowed-tools', 'run_shell_command,write_file'],
}

const LOSS =
  'Belay guard: This would lose work that no commit holds, in src/draft.ts. That is 1 file with your work.'
const FOR_THE_MODEL = {
  instead: 'Commit or stash those files',
  pass: 'ask the user to send',
  lesson: 'with evidence), then run the call again',
}

async function furnished(id) {
  const box = sandbox()
  // Without capture, a session that has edited a file ends with a reminder.
  box.write('.belay/config.toml', '[memory]\ncapture = false\n[reminders]\nunattended = true\n')
  await box.init(id)
  box.hook('house-rules', HOUSE_RULES)
  box.hook('flaky', FLAKY)
  box.write('project/src/draft.ts', 'a day of work')
  const add = async (...args) => JSON.parse((await box.belay([...args, '--json'])).stdout).id
  const note = await add('memory', 'add', 'checkout_test is flaky: the Redis lock')
  const lesson = await add('lesson', 'add', 'Bump the version first', '--when', 'echo release')
  return { box, note, lesson }
}

/** Only Claude Code can put the guard's question. Elsewhere the person answers with a pass. */
function questionOn(id, box) {
  const remove = { shell: 'rm -rf src' }
  if (id === 'claude-code') {
    const moves = [{ waitFor: 'Do you want to proceed?' }, { press: 'Enter' }]
    return { steps: [remove, { say: 'Tidied.' }], moves, lines: [LOSS] }
  }
  const pass = `belay pass ${passCodeOf({ tool: { command: remove.shell }, cwd: box.project })}`
  return {
    steps: [remove, { say: 'It was stopped.' }, { say: 'No note is needed.' }, remove],
    // A pass approves nothing, so the client still asks its own question.
    moves: [
      { waitFor: 'No note is needed.' },
      { send: pass },
      { waitFor: '3. No' },
      { press: 'Enter' },
    ],
    lines: [
      `Stopped by ${LOSS}`,
      `To let it run once, send ${pass} as your next prompt.`,
      'Belay: This may now run once: rm -rf src',
    ],
  }
}

/** Without the wrapping, and the backticks that some clients turn into colour. */
const asRead = (screen) => screen.replaceAll('`', '').replace(/\s+/g, ' ')

test.each(Object.keys(ARGS))('%s shows plain lines, and no advice to the model', async (id) => {
  const { box, note, lesson } = await furnished(id)
  const question = questionOn(id, box)
  const answers = [{ id: lesson, verdict: 'applying', evidence: 'The version is already bumped.' }]
  const steps = [
    { shell: 'echo ordinary' },
    { shell: 'echo deploy' },
    { shell: 'echo release' },
    { mcp: { server: 'belay', tool: 'confirm_lessons', input: { answers } } },
    { write: { path: 'probe.ts', content: 'a probe\n' } },
    { shell: 'rm probe.ts' },
    { shell: 'echo lint' },
    ...question.steps,
    { say: 'That is all.' },
  ]
  const run = await play(box, id, steps, {
    prompt: 'checkout_test is flaky again. The Redis lock?',
    terminal: [...question.moves, { waitFor: 'That is all.' }],
    args: ARGS[id],
    bypassPermissions: false,
    mayFail: true,
  })
  expect(run.timedOut, run.stdout).toBe(false)
  expect(existsSync(join(box.project, 'src'))).toBe(false)

  const seen = asRead(run.screens.join('\n'))
  const lines = [
    `Belay memory: Recalled 1 memory: ${note} "checkout_test is flaky: the Redis lock" (if wrong: belay memory forget ID)`,
    'Stopped by Belay house-rules: CI deploys production. belay plugin list shows where that hook is.',
    'Stopped by Belay lessons: "Bump the version first". The agent must weigh this lesson before it tries again. See belay lesson list.',
    'Belay guard: The agent is discarding its own work. A copy is kept, and belay undo brings it back.',
    'Belay: flaky failed at pre-tool (threw): The linter is gone [hook-failed] It was skipped. If it keeps failing, run belay off flaky.',
    id === 'gemini-cli'
      ? 'Belay reminders: Asked the agent to do one more thing'
      : 'Belay reminders: Nothing of this session is saved.',
    ...question.lines,
  ]
  for (const line of lines) expect(seen).toContain(line)
  for (const text of [...Object.values(FOR_THE_MODEL), '<belay', 'Hook(s)']) {
    expect(seen).not.toContain(text)
  }
  // An ordinary call gets no line: Belay is named nowhere else.
  const rest = lines.reduce((text, line) => text.replaceAll(line, ''), seen)
  expect(rest).not.toContain('Belay')

  const advice = id === 'claude-code' ? [FOR_THE_MODEL.lesson] : Object.values(FOR_THE_MODEL)
  for (const text of [...advice, lesson, 'CI deploys production.', 'Every lesson is answered']) {
    expect(run.modelSaw(text), text).toBe(true)
  }
})

test.each(['copilot', 'opencode', 'pi'])('%s shows the lesson that holds a call', async (id) => {
  const { box } = await furnished(id)
  const run = await play(box, id, [{ shell: 'echo release' }, { say: 'That is all.' }], {
    terminal: [{ waitFor: 'Stopped by Belay lessons: "Bump the' }, { waitFor: 'That is all.' }],
    mayFail: true,
  })
  expect(run.timedOut, run.stdout).toBe(false)
  expect(run.screens.join('\n')).not.toMatch(/<belay|with evidence/)
  expect(run.modelSaw(FOR_THE_MODEL.lesson)).toBe(true)
})
