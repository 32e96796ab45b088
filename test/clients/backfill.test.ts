import { basename, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { connect } from '../../src/store/sqlite.ts'
import { ALL_CLIENT_IDS } from '../rig/index.ts'
import { pathsUnder } from '../support/files.ts'
import { sandbox } from '../support/index.ts'
import { listed } from '../support/mcp.ts'
import { play, wired } from './play.ts'

const FIRST = ['Why is checkout_test flaky?', 'checkout_test raced the Redis lock in notes.txt.']
const SECOND = ['Which port does the staging proxy use?', 'The staging proxy uses port 8443.']
const asMemory = ([prompt, reply]) => `${prompt}\n\n→ ${reply}`

function talk(box, id, [prompt, say], steps = [], options = {}) {
  return play(box, id, [...steps, { say }], { prompt, ...options })
}

async function backfill(box) {
  const { stdout, stderr, exitCode } = await box.belay(['memory', 'backfill'])
  expect([exitCode, stderr]).toEqual([0, ''])
  expect(stdout).not.toContain('Skipped')
  return stdout
}

describe.each(ALL_CLIENT_IDS)('%s', (id) => {
  it('leaves a session that is read whole, without its subagent', async () => {
    const box = sandbox()
    await talk(box, id, FIRST, [
      { write: { path: 'notes.txt', content: 'one' } },
      { subagent: { task: 'Search the invoice exporter.', steps: [] } },
    ])
    await backfill(box)
    expect(await listed(box)).toMatchObject([
      { host: id, text: asMemory(FIRST), files: ['notes.txt'] },
    ])
  })
})

it.each(['pi', 'qwen', 'kilo', 'cline'])('%s has a captured turn known again', async (id) => {
  const box = await wired(id)
  box.hook('note', `{ prompt: () => ({ context: 'Mind the linter.' }) }`)
  box.hook('nag', `{ 'turn-end': () => ({ continue: 'Check the changelog.' }) }`)
  const [prompt, say] = FIRST
  await play(box, id, [{ say }, { say: 'The changelog is fine.' }], { prompt })
  expect(await backfill(box)).toContain('1 turn was remembered already')
  expect(await listed(box)).toMatchObject([{ text: expect.stringContaining(asMemory(FIRST)) }])
})

it('claude-code has a turn that was rewound left out', async () => {
  const box = sandbox()
  const third = ['How often does the ledger round?', 'The ledger rounds each amount twice.']
  await talk(box, 'claude-code', FIRST)
  const [path] = pathsUnder(join(box.home, '.claude/projects')).filter((each) =>
    each.endsWith('.jsonl'),
  )
  const rows = box.read(path).trim().split('\n').map(JSON.parse)
  const { uuid } = rows.findLast(({ type }) => type === 'assistant')
  await talk(box, 'claude-code', SECOND, [], { resume: true })
  const args = ['--resume', basename(path, '.jsonl'), '--resume-session-at', uuid]
  await talk(box, 'claude-code', third, [], { args })
  await backfill(box)
  const texts = (await listed(box)).map(({ text }) => text)
  expect(texts).toEqual([third, FIRST].map(asMemory))
})

describe('opencode', () => {
  it('has a captured turn known again, and a session read again only once it changes', async () => {
    const box = await wired('opencode')
    await talk(box, 'opencode', FIRST)
    expect(await backfill(box)).toContain('1 turn was remembered already')
    expect(await backfill(box)).toContain('1 transcript has not changed')
    await talk(box, 'opencode', SECOND, [], { resume: true, env: { BELAY_OFF: 'all' } })
    expect(await backfill(box)).toContain('Added 1 memory')
  })

  it('has an undone turn left out', async () => {
    const box = sandbox()
    await talk(box, 'opencode', FIRST)
    await talk(box, 'opencode', SECOND, [], { resume: true })
    // What `/undo` writes. `opencode run` has no such command.
    const database = connect(join(box.home, '.local/share/opencode/opencode.db'))
    database.exec(`UPDATE session SET revert = json_object('messageID',
      (SELECT max(id) FROM message WHERE data ->> 'role' = 'user'))`)
    database.close()
    await backfill(box)
    expect(await listed(box)).toMatchObject([{ text: asMemory(FIRST) }])
  })
})
