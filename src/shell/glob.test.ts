import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { expandGlob } from './glob.ts'

const root = mkdtempSync(join(tmpdir(), 'glob-'))
mkdirSync(join(root, 'src/lib'), { recursive: true })
for (const file of ['.env', 'a.ts', 'b.ts', 'src/c.ts', 'src/lib/d.ts']) {
  writeFileSync(join(root, file), '')
}
afterAll(() => rmSync(root, { recursive: true }))

async function* list(folder) {
  if (existsSync(folder)) yield* readdirSync(folder, { withFileTypes: true })
}

test.each([
  ['*', ['a.ts', 'b.ts', 'src']],
  ['.*', ['.env']],
  ['*/', ['src']],
  ['*/?.ts', ['src/c.ts']],
  ['[!a].ts', ['b.ts']],
  ['none/*', []],
  [`${root}/a*`, ['a.ts']],
  ['src/**/*.ts', ['src/c.ts', 'src/lib/d.ts']],
  ['src/**', ['src/c.ts', 'src/lib', 'src/lib/d.ts']],
  ['**/', ['src', 'src/lib']],
])('%s matches %j', async (pattern, names) => {
  const matches = []
  for await (const path of expandGlob(pattern, root, { list })) matches.push(path)
  expect(matches).toEqual(names.map((name) => join(root, name)))
})
