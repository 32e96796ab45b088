import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { expandGlob } from './glob.ts'

const root = mkdtempSync(join(tmpdir(), 'glob-'))
mkdirSync(join(root, 'src'))
for (const file of ['.env', 'a.ts', 'b.ts', 'src/c.ts']) writeFileSync(join(root, file), '')
afterAll(() => rmSync(root, { recursive: true }))

test.each([
  ['*', 9, ['a.ts', 'b.ts', 'src']],
  ['*', 1, ['a.ts']],
  ['.*', 9, ['.env']],
  ['*/', 9, ['src']],
  ['*/?.ts', 9, ['src/c.ts']],
  ['[!a].ts', 9, ['b.ts']],
  ['none/*', 9, []],
])('%s, up to %i', (pattern, limit, names) => {
  expect(expandGlob(pattern, root, limit)).toEqual(names.map((name) => join(root, name)))
})
