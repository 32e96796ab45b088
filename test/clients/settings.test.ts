import { expect, test } from 'vitest'
import { hostById } from '../../src/hosts/index.ts'
import { play, watch, wired } from './play.ts'

const SEARCH = { mcp: { server: 'belay', tool: 'search_memories', input: { query: 'proxy' } } }

test.each([
  ['claude-code', '.claude/settings.json'],
  ['codex', '.codex/hooks.json'],
  ['gemini-cli', '.gemini/settings.json'],
  ['copilot', '.copilot/mcp-config.json'],
  ['opencode', '.config/opencode/opencode.json'],
])('%s takes a trailing comma in %s as Belay says it does', async (id, file) => {
  const box = await wired(id)
  await box.belay(['memory', 'add', 'The proxy uses port 8443.'])
  const seen = watch(box, ['pre-tool'])
  box.write(file, box.read(file).replace(/\s*}\s*$/, ',\n}\n'))
  const run = await play(box, id, [SEARCH], { mayFail: true })
  const works = seen().length > 0 && run.modelSaw('Best matches first')
  expect(works).toBe(!hostById(id).install.rejectsJsonWith.includes('trailing commas'))
})
