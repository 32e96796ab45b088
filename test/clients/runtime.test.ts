import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { ASIDE_TEXT } from '../rig/index.ts'
import { play, wired } from './play.ts'

const HOUSE_RULES = readFileSync(new URL('../../examples/house-rules.ts', import.meta.url), 'utf8')

describe.each(['claude-code', 'codex'])('%s', (id) => {
  it('obeys a hook file, and an edit to it from the next event on', async () => {
    const box = await wired(id)
    const hook = box.write('.belay/hooks/x.ts', HOUSE_RULES)
    const edited = box.write('edited.ts', HOUSE_RULES.replace('CI deploys', 'Only Ada deploys'))
    // The script stands for the user's editor. The guard stops an agent that edits a hook itself.
    box.write('project/edit.cjs', `require('node:fs').copyFileSync('${edited}', '${hook}')`)
    box.write('project/calls', '')
    const run = await play(box, id, [
      { shell: 'echo deploy --prod >> calls' },
      { shell: 'node edit.cjs && echo edited >> calls' },
      { shell: 'echo deploy --prod again >> calls' },
    ])
    expect(box.read('project/calls')).toBe('edited\n')
    expect(run.modelSaw('Run the tests before you report a task done.')).toBe(true)
    expect(run.modelText).toContain('house-rules: CI deploys production')
    expect(run.modelText).toContain('house-rules: Only Ada deploys production')
  })
})

it("sets a session-start hook's variables in Claude Code's shell", async () => {
  const box = await wired('claude-code')
  const value = `it's "$HOME" and \`more\``
  box.hook('vars', `{ 'session-start': () => ({ env: { STAGE: ${JSON.stringify(value)} } }) }`)
  await play(box, 'claude-code', [{ shell: 'printenv STAGE > stage' }])
  expect(box.read('project/stage')).toBe(`${value}\n`)
})

it('lets Codex compact and finish its turn, though a hook blocks compaction', async () => {
  const box = await wired('codex')
  box.hook('hoard', `{ 'pre-compact': () => ({ decision: 'block', reason: 'Keep it all.' }) }`)
  const steps = [{ shell: 'true', fillsContext: true }, { shell: 'true' }, { say: 'Finished.' }]
  const run = await play(box, 'codex', steps)
  expect(run.unplayed).toEqual([])
  expect(JSON.stringify(run.requests.at(-1))).toContain(ASIDE_TEXT)
  expect(box.read('.belay/belay.log')).toContain("hoard answered pre-compact with 'block'")
})
