import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { ASIDE_TEXT, runClient } from '../rig/index.ts'
import { sandbox } from '../support/index.ts'

const HOUSE_RULES = readFileSync(new URL('../../examples/house-rules.ts', import.meta.url), 'utf8')

async function wired() {
  const box = sandbox()
  await box.init('claude-code', 'codex')
  return box
}

async function play(box, id, steps, options = {}) {
  const session = { home: box.home, cwd: box.project, prompt: 'Go.', steps, ...options }
  const run = await runClient(id, session)
  expect(run.exitCode, run.stderr).toBe(0)
  return run
}

describe.each([
  ['claude-code', 'codex'],
  ['codex', 'claude-code'],
])('a turn finished in %s', (first, second) => {
  it(`reaches ${second} in the same repository, and in no other`, async () => {
    const box = await wired()
    const finding = 'The invoice exporter rounds twice, in ledger_totals.'
    await play(box, first, [{ say: finding }], { prompt: 'Why is the invoice exporter off?' })

    const prompt = 'Mend the rounding in the invoice exporter.'
    const elsewhere = await play(box, second, [], { prompt, cwd: box.repository('other') })
    expect(elsewhere.modelSaw(prompt)).toBe(true)
    expect(elsewhere.modelSaw('ledger_totals')).toBe(false)

    const here = await play(box, second, [], { prompt })
    expect(here.modelSaw(finding)).toBe(true)
    expect(here.modelSaw('<belay source="memory">')).toBe(true)
  })
})

describe.each(['claude-code', 'codex'])('%s', (id) => {
  it('obeys a hook file, and an edit to it from the next event on', async () => {
    const box = await wired()
    const hook = box.write('.belay/hooks/x.ts', HOUSE_RULES)
    const edited = box.write('edited.ts', HOUSE_RULES.replace('CI deploys', 'Only Ada deploys'))
    box.write('project/calls', '')
    const run = await play(box, id, [
      { shell: 'echo deploy --prod >> calls' },
      { shell: `cp '${edited}' '${hook}' && echo edited >> calls` },
      { shell: 'echo deploy --prod again >> calls' },
    ])
    expect(box.read('project/calls')).toBe('edited\n')
    expect(run.modelSaw('Run the tests before you report a task done.')).toBe(true)
    expect(run.modelText).toContain('house-rules: CI deploys production')
    expect(run.modelText).toContain('house-rules: Only Ada deploys production')
  })

  it('continues a turn once, however often a hook asks', async () => {
    const box = await wired()
    box.hook('nag', `{ 'turn-end': () => ({ continue: 'Check the changelog.' }) }`)
    const run = await play(box, id, [{ say: 'One.' }, { say: 'Two.' }, { say: 'Three.' }])
    expect(run.modelSaw('Check the changelog.')).toBe(true)
    expect(run.unplayed).toEqual([{ say: 'Three.' }])
  })
})

it("sets a session-start hook's variables in Claude Code's shell", async () => {
  const box = await wired()
  const value = `it's "$HOME" and \`more\``
  box.hook('vars', `{ 'session-start': () => ({ env: { STAGE: ${JSON.stringify(value)} } }) }`)
  await play(box, 'claude-code', [{ shell: 'printenv STAGE > stage' }])
  expect(box.read('project/stage')).toBe(`${value}\n`)
})

it('lets Codex compact and finish its turn, though a hook blocks compaction', async () => {
  const box = await wired()
  box.hook('hoard', `{ 'pre-compact': () => ({ decision: 'block', reason: 'Keep it all.' }) }`)
  const steps = [{ shell: 'true', fillsContext: true }, { shell: 'true' }, { say: 'Finished.' }]
  const run = await play(box, 'codex', steps)
  expect(run.unplayed).toEqual([])
  expect(JSON.stringify(run.requests.at(-1))).toContain(ASIDE_TEXT)
  expect(box.read('.belay/belay.log')).toContain("hoard answered pre-compact with 'block'")
})
