import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { testAgent } from 'belay-hooks/testing'
import { afterAll, expect, it } from 'vitest'
import plugin from './format-after-edit.ts'

const cwd = mkdtempSync(join(tmpdir(), 'format-'))
afterAll(() => rmSync(cwd, { recursive: true }))

const TRIM =
  "const path = process.argv[1]; fs.writeFileSync(path, fs.readFileSync(path, 'utf8').trim())"
const formatters = { '.txt': [process.execPath, '-e', TRIM], '.go': ['no-such-formatter'] }
const agent = testAgent(plugin, { cwd, settings: { formatters } })

function edited(name: string): string[] {
  writeFileSync(join(cwd, name), '  text  ')
  return [join(cwd, name)]
}

it('formats an edited file, and speaks only if that changed it', async () => {
  const paths = edited('a $(b).txt')
  expect((await agent.fire('post-tool', { paths })).context).toContain(paths[0])
  expect(readFileSync(paths[0], 'utf8')).toBe('text')
  expect(await agent.fire('post-tool', { paths })).toEqual({})
})

it('leaves alone other kinds of file, failed edits and files outside the checkout', async () => {
  expect(await agent.fire('post-tool', { paths: edited('a.md') })).toEqual({})
  expect(await agent.fire('post-tool', { paths: edited('b.txt'), status: 'failed' })).toEqual({})
  expect(await agent.fire('post-tool', { paths: edited('c.txt'), worktree: '/other' })).toEqual({})
})

it('reports a formatter that is not installed', async () => {
  const { reports } = await agent.fire('post-tool', { paths: edited('a.go') })
  expect(reports).toEqual([expect.stringContaining('no-such-formatter could not be run')])
})
