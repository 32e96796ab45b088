import { createHash } from 'node:crypto'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { sandbox } from '../support/index.ts'
import { ONE_SHOT, Session, wired } from '../support/session.ts'

const PROMPT = 'Why is checkout_test flaky with the Redis lock?'
const REPLY = 'checkout_test raced the Redis lock. Raising LOCK_TTL fixed it.'
const TURN = [user(PROMPT), assistant(REPLY)]

function user(content, more) {
  return { type: 'user', message: { content }, ...more }
}
function assistant(content, more) {
  return { type: 'assistant', message: { content }, ...more }
}
const edit = (id, file_path) =>
  assistant([{ type: 'tool_use', id, name: 'Edit', input: { file_path } }])
const asLines = (rows, cwd) => rows.map((row) => `${JSON.stringify({ cwd, ...row })}\n`).join('')
const saved = (box, rows, cwd = box.project, name = 'session') =>
  box.write(`.claude/projects/folder/${name}.jsonl`, asLines(rows, cwd))

async function backfill(box, args = [], options) {
  const { stdout, stderr, exitCode } = await box.belay(['memory', 'backfill', ...args], options)
  expect([exitCode, stderr]).toEqual([0, ''])
  return stdout
}
const listed = async (box, cwd) =>
  JSON.parse((await box.belay(['memory', 'list', '--json'], { cwd })).stdout)

it.each([
  ['claude-code', 'CLAUDE_CONFIG_DIR', 'projects/p/s.jsonl', undefined],
  ['codex', 'CODEX_HOME', 'sessions/2027/01/02/rollout-s.jsonl', ['a.txt']],
  ['gemini-cli', 'GEMINI_CLI_HOME', '.gemini/tmp/p/chats/session-s.jsonl', ['notes.txt']],
  ['copilot', 'COPILOT_HOME', 'session-state/s/events.jsonl', ['notes.txt']],
])('reads a recorded session of %s from %s', async (host, variable, path, files) => {
  const box = sandbox()
  const recorded = readFileSync(new URL(`../fixtures/transcripts/${host}.jsonl`, import.meta.url))
  const moved = String(recorded).replaceAll('/home/user', box.home)
  box.write(`moved/${path}`, moved.replaceAll(/"(All done|Done)\."/g, JSON.stringify(REPLY)))
  box.write('moved/.gemini/tmp/p/.project_root', box.project)
  expect(await backfill(box)).toContain('No transcripts were found')
  await backfill(box, [], { env: { [variable]: join(box.home, 'moved') } })

  const [memory, ...others] = await listed(box)
  expect(others).toEqual([])
  expect(memory).toMatchObject({ host, kind: 'turn', at: expect.stringMatching(/^2027-01-02T13/) })
  expect(memory.text).toMatch(/^Make .*\n\n→ checkout_test raced/)
  expect(memory.session).toHaveLength(36)
  expect(memory.files).toEqual(files)
})

it.each([
  ['pi.jsonl', 'PI_CODING_AGENT_DIR', 'sessions/p/s.jsonl'],
  ['qwen.jsonl', 'QWEN_HOME', 'projects/p/chats/s.jsonl'],
  ['cline.json', 'CLINE_DATA_DIR', 'sessions/s/s.messages.json'],
])('reads the recorded %s from %s', async (name, variable, path) => {
  const box = sandbox()
  const recorded = readFileSync(new URL(`../fixtures/transcripts/${name}`, import.meta.url), 'utf8')
  const moved = recorded.replaceAll('/home/user', box.home).replace('Do the steps.', PROMPT)
  box.write(`moved/${path}`, moved.replaceAll(/"(All done|Done)\."/g, JSON.stringify(REPLY)))
  box.write('moved/sessions/s/s.json', JSON.stringify({ cwd: box.project }))
  await backfill(box, [], { env: { [variable]: join(box.home, 'moved') } })
  const at = expect.stringMatching(/^2027-01-02T1/)
  expect(await listed(box)).toMatchObject([
    { text: `${PROMPT}\n\n→ ${REPLY}`, at, session: expect.any(String), files: ['notes.txt'] },
  ])
})

it('leaves out a prompt that Cline kept although it was blocked', async () => {
  const box = sandbox()
  const typed = (text) => ({ role: 'user', content: `<user_input>${text}</user_input>` })
  const messages = [
    typed('The code is 4711.'),
    typed(PROMPT),
    { role: 'assistant', content: REPLY },
  ]
  box.write('.cline/data/sessions/s/s.messages.json', JSON.stringify({ sessionId: 's', messages }))
  box.write('.cline/data/sessions/s/s.json', JSON.stringify({ cwd: box.project }))
  await backfill(box)
  expect(await listed(box)).toMatchObject([{ text: `${PROMPT}\n\n→ ${REPLY}` }])
})

it('keeps only what a person asked, with the answer to it', async () => {
  const box = sandbox()
  const other = assistant('The invoice exporter rounds currency amounts twice.')
  saved(box, [
    user(PROMPT),
    edit('worked', 'src/lock.ts'),
    edit('failed', 'src/absent.ts'),
    user([{ type: 'tool_result', tool_use_id: 'failed', is_error: true }]),
    user('Search the invoice exporter', { isSidechain: true }),
    assistant(REPLY),
    ...[user('Stop hook feedback:\nSave a note.', { isMeta: true }), other],
    ...[user('<task-notification>Exporter finished</task-notification>'), other],
    ...[user('<command-name>/review</command-name>'), other],
    ...[user('Mend the exporter'), other, edit('running', 'src/export.ts')],
  ])
  await backfill(box)
  expect(await listed(box)).toMatchObject([
    { text: `${PROMPT}\n\n→ ${REPLY}`, files: ['src/lock.ts'] },
  ])
})

it('keeps whole exchanges, and adds to them when the session goes on', async () => {
  const box = sandbox()
  const at = (minute) => ({ timestamp: `2024-03-01T10:0${minute}:00Z` })
  const slash = '<command-message>debug</command-message><command-name>/debug</command-name>'
  const rows = [
    user(`${slash}<command-args>${PROMPT}</command-args>`),
    edit('first', 'src/lock.ts'),
    { type: 'attachment', attachment: { type: 'queued_command', prompt: 'keep it short' } },
    user('[Request interrupted by user]'),
    user('leave Redis alone'),
    assistant(REPLY, at(1)),
  ]
  saved(box, rows)
  await backfill(box)
  const cutOff = [user('Explain the invoice exporter'), user('[Request interrupted by user]')]
  saved(box, [...rows, user('undo that'), assistant('Done.', at(2)), ...cutOff])
  await backfill(box)
  const request = `/debug ${PROMPT}\n\nkeep it short\n\nleave Redis alone`
  expect(await listed(box)).toMatchObject([
    { text: 'Explain the invoice exporter\n\n→ (cut off before an answer)' },
    { text: `${request}\n\n→ ${REPLY}\n\n← undo that\n\n→ Done.`, files: ['src/lock.ts'] },
  ])
})

it('neither doubles a captured turn nor brings back a forgotten one', async () => {
  const box = await wired(ONE_SHOT)
  await new Session(box).learn(REPLY)
  saved(box, TURN)
  expect(await backfill(box)).toContain('1 turn was remembered already')
  await box.belay(['memory', 'forget', (await listed(box))[0].id])
  saved(box, TURN, box.project, 'resumed')
  expect(await backfill(box)).toContain('1 turn stays forgotten')
  expect(await listed(box)).toEqual([])
})

it('reads this project and its worktrees, or all that are not switched off', async () => {
  const box = sandbox()
  const [other, refusing, off] = ['other', 'refusing', 'off'].map((name) => box.repository(name))
  const worktree = join(box.home, 'worktree')
  box.git(box.project, 'worktree', 'add', '--quiet', worktree)
  box.write('refusing/.belay/config.toml', '[memory]\ncapture = false\n')
  await box.belay(['off', 'memory', '--project'], { cwd: off })
  for (const [name, cwd] of Object.entries({ worktree, other, refusing, off })) {
    saved(box, TURN, cwd, name)
  }
  const counts = () =>
    Promise.all(
      [box.project, other, refusing, off].map(async (cwd) => (await listed(box, cwd)).length),
    )

  expect(await backfill(box)).toContain('Other projects have 3 transcripts')
  expect(await counts()).toEqual([1, 0, 0, 0])
  expect(await backfill(box, ['--all'])).toContain('Skipped ~/refusing')
  expect(await counts()).toEqual([1, 1, 0, 0])
})

it('passes over a huge or torn line, and reads a transcript again only once it changes', async () => {
  const box = sandbox()
  const huge = [user('x'.repeat(17_000_000)), assistant('That picture shows a purple giraffe.')]
  const file = saved(box, [...TURN, ...huge])
  const next = asLines([user('Which port does the staging proxy use?'), assistant('Port 8443.')])
  appendFileSync(file, next.slice(0, 30))
  expect(await backfill(box)).toMatch(/Skipped .*session.jsonl: only the lines that are cut off/)
  expect(await listed(box)).toMatchObject([{ text: expect.stringContaining(REPLY) }])
  expect(await backfill(box)).toContain('1 transcript has not changed')
  appendFileSync(file, next.slice(30))
  expect(await backfill(box)).toContain('Added 1 memory')
})

const WRONG = ['Which port does the staging proxy use?', 'The staging proxy uses port 8080.']
const texts = async (box) => (await listed(box)).map(({ text }) => text)
const ONLY_TURN = [`${PROMPT}\n\n→ ${REPLY}`]

const GEMINI_CHAT = '.gemini/tmp/p/chats/session-s'
const GEMINI_HEADER = { sessionId: 's', projectHash: 'hash' }
const gemini = (id, [prompt, reply]) => [
  { id: `${id}-prompt`, type: 'user', content: prompt },
  { id: `${id}-reply`, type: 'gemini', content: reply },
]

const ROLLOUT = '.codex/sessions/rollout-s.jsonl'
const qwen = ({ project: cwd }, parentUuid, [prompt, reply]) => [
  {
    type: 'user',
    provenance: 'real_user',
    parentUuid,
    cwd,
    message: { parts: [{ text: prompt }] },
  },
  { type: 'assistant', message: { parts: [{ text: reply }] } },
]
const codexHeader = (box) => ({ type: 'session_meta', payload: { id: 's', cwd: box.project } })
const codexEvent = (type, more) => ({ type: 'event_msg', payload: { type, ...more } })
const codex = ([prompt, reply]) => [
  codexEvent('user_message', { message: prompt }),
  codexEvent('agent_message', { message: reply }),
]

/** A Zstandard frame that holds the text in one block, uncompressed. */
function asZstandard(text) {
  const content = Buffer.from(text)
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0])
  header.writeUIntLE(content.length * 8 + 1, 6, 3)
  return Buffer.concat([header, content])
}

it.each([
  [
    'a turn in Gemini CLI',
    `${GEMINI_CHAT}.jsonl`,
    () => [
      GEMINI_HEADER,
      ...gemini('a', WRONG),
      { $rewindTo: 'a-prompt' },
      ...gemini('b', [PROMPT, REPLY]),
    ],
  ],
  [
    'an answer in Gemini CLI',
    `${GEMINI_CHAT}.jsonl`,
    () => [
      GEMINI_HEADER,
      ...gemini('a', [PROMPT, WRONG[1]]),
      { $rewindTo: 'a-reply' },
      { id: 'again', type: 'gemini', content: REPLY },
    ],
  ],
  [
    'two turns in Codex',
    ROLLOUT,
    (box) => [
      codexHeader(box),
      ...[[PROMPT, REPLY], WRONG, WRONG].flatMap(codex),
      codexEvent('thread_rolled_back', { num_turns: 2 }),
    ],
  ],
  [
    'a turn in Claude Code',
    '.claude/projects/p/s.jsonl',
    (box) => [
      ...[user(WRONG[0], { parentUuid: 'start', cwd: box.project }), assistant(WRONG[1])],
      ...[user(PROMPT, { parentUuid: 'start', cwd: box.project }), assistant(REPLY)],
    ],
  ],
  [
    'a branch in pi',
    '.pi/agent/sessions/p/s.jsonl',
    (box) => [
      { type: 'session', cwd: box.project },
      ...[WRONG, [PROMPT, REPLY]].flatMap(([prompt, reply]) => [
        { type: 'message', id: prompt, parentId: null, message: { role: 'user', content: prompt } },
        { type: 'message', parentId: prompt, message: { role: 'assistant', content: reply } },
      ]),
    ],
  ],
  [
    'a turn in Qwen Code',
    '.qwen/projects/p/chats/s.jsonl',
    (box) => [
      ...qwen(box, 'start', [PROMPT, REPLY]),
      ...qwen(box, 'telemetry', WRONG),
      { type: 'system', subtype: 'rewind', parentUuid: 'telemetry' },
    ],
  ],
])('leaves out %s that the user took back', async (_, path, rowsFor) => {
  const box = sandbox()
  box.write('.gemini/tmp/p/.project_root', box.project)
  box.write(path, asLines(rowsFor(box)))
  await backfill(box)
  expect(await texts(box)).toEqual(ONLY_TURN)
})

it("reads Gemini CLI's older documents, in a folder that is named by a hash", async () => {
  const box = sandbox()
  const chats = `.gemini/tmp/${createHash('sha256').update(box.project).digest('hex')}/chats`
  const document = (turn) =>
    JSON.stringify({ ...GEMINI_HEADER, messages: gemini('a', turn) }, null, 2)
  box.write(`${chats}/session-old.json`, `\ufeff${document([PROMPT, REPLY])}`)
  expect(await backfill(box)).toMatch(/Skipped .*session-old.json: nothing says which folder/)

  box.write('.gemini/projects.json', JSON.stringify({ projects: { [box.project]: 'p' } }))
  box.write(`${chats}/session-resumed.json`, document(WRONG))
  const resumed = [GEMINI_HEADER, ...gemini('a', WRONG), { $rewindTo: 'a-prompt' }]
  box.write(`${chats}/session-resumed.jsonl`, asLines(resumed))
  await backfill(box)
  expect(await texts(box)).toEqual(ONLY_TURN)
})

it("reads Codex's compressed transcripts", async () => {
  const box = sandbox()
  box.write(`${ROLLOUT}.zst`, asZstandard(asLines([codexHeader(box), ...codex([PROMPT, REPLY])])))
  await backfill(box)
  expect(await texts(box)).toEqual(ONLY_TURN)
})

it('names whatever it could not read, and reads the rest', async () => {
  const box = sandbox()
  saved(box, TURN)
  saved(box, [assistant(REPLY)], box.project, 'promptless')
  box.write(`${ROLLOUT}.xz`, 'unknown')
  box.write('.cursor/hooks.json', '{}')
  box.write('.gemini/tmp/p/.project_root', box.project)
  const damaged = [`${ROLLOUT}.zst`, `${GEMINI_CHAT}.json`, '.local/share/opencode/opencode.db']
  for (const path of damaged) box.write(path, 'These bytes are no transcript.')

  const { stdout, stderr, exitCode } = await box.belay(['memory', 'backfill'])
  expect(exitCode).toBe(1)
  for (const path of damaged) expect(stderr).toContain(`${path} could not be read`)
  expect(stdout).toContain('rollout-s.jsonl.xz: Belay cannot read this format.')
  expect(stdout).toContain('promptless.jsonl: no prompt was found.')
  expect(stdout).toContain("~/.cursor: Belay cannot read Cursor's past sessions.")
  expect(await texts(box)).toEqual(ONLY_TURN)
})
