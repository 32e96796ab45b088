import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { CORE_TABLES } from '../../src/config/index.ts'
import { BUILTINS } from '../../src/plugins/index.ts'
import { analyse } from '../../src/shell/index.ts'
import { sandbox } from '../support/index.ts'
import {
  anchors,
  codeSpans,
  manual,
  readPage,
  relativeLinks,
  rowsUnder,
} from '../support/markdown.ts'
import { unknownWords, usageOf, withAllBelow } from '../support/usage.ts'

const PAGES = manual()

test('every relative link and anchor resolves', () => {
  for (const page of PAGES) {
    for (const link of relativeLinks(page)) {
      const [file, anchor] = link.split('#')
      const target = file ? join(dirname(page.path), file) : page.path
      const at = `${page.path}: ${link}`
      expect.soft(existsSync(target), at).toBe(true)
      if (anchor && existsSync(target)) expect.soft(anchors(readPage(target)), at).toContain(anchor)
    }
  }
})

test('the README links to every page', () => {
  const [readme, ...others] = PAGES
  const linked = relativeLinks(readme)
  expect(others.map(({ path }) => path).filter((path) => !linked.includes(path))).toEqual([])
})

function belayCalls(line) {
  const commands = analyse(line, { cwd: '/', home: '/' })
  return commands.filter(({ program }) => program === 'belay').map(({ args }) => args)
}

test('every command and option that is named exists', async () => {
  const belay = await usageOf(sandbox())
  for (const page of PAGES) {
    const spans = codeSpans(page.prose)
    const scripts = page.blocks.filter(({ language }) => language === 'sh').map(({ text }) => text)
    const calls = [...spans, ...scripts].flatMap(belayCalls)
    for (const args of calls) {
      expect.soft(unknownWords(belay, args), `${page.path}: belay ${args.join(' ')}`).toEqual([])
    }

    // Beside a command, or in a table of them, the first words are left out.
    const named = calls.flatMap(([name]) => belay.commands.get(name) ?? [])
    const usages = [belay, ...named.flatMap(withAllBelow)]
    const cells = rowsUnder(page, /^(Command|`belay .*)$/).flatMap(([first]) => codeSpans(first))
    const shortened = [...spans.filter((span) => /^--\w/.test(span)), ...cells]
    for (const span of shortened.filter((each) => !/^(belay|npm) /.test(each))) {
      const words = span.split(' ')
      const parents = usages.filter(
        ({ commands }) => span.startsWith('--') || commands.has(words[0]),
      )
      const fits = parents.some((usage) => unknownWords(usage, words).length === 0)
      expect.soft(fits, `${page.path}: ${span}`).toBe(true)
    }
  }
})

const TABLES = [
  ...Object.entries(CORE_TABLES).map(([name, settings]) => ({ name, settings })),
  ...BUILTINS.filter(({ settings }) => settings),
]

function keysOf(pick) {
  return TABLES.flatMap((table) => pick(table).map((key) => `${table.name}.${key}`)).sort()
}

const SETTINGS = rowsUnder(readPage('docs/settings.md'), /^Key$/).flatMap(
  ([keys, defaults, , repositoryMay]) =>
    codeSpans(keys).map((key, index) => ({
      key: key.replace(/\.NAME$/, ''),
      shown: defaults.startsWith('`') ? codeSpans(defaults)[index] : undefined,
      repositoryMay,
    })),
)

test('the table of settings has the keys of the schema, and no others', () => {
  const keysIn = (rows) => rows.map(({ key }) => key).sort()
  const forRepositories = SETTINGS.filter(({ repositoryMay }) => repositoryMay)
  expect(keysIn(SETTINGS)).toEqual(keysOf(({ settings }) => Object.keys(settings ?? {})))
  expect(keysIn(forRepositories)).toEqual(
    keysOf(({ repositorySettings = [] }) => repositorySettings),
  )
})

test.each(SETTINGS.filter(({ shown }) => shown))('$key defaults to $shown', ({ key, shown }) => {
  const defaults = TABLES.map(({ name, settings }) => [name, v.parse(v.object(settings), {})])
  expect(Object.fromEntries(defaults)).toHaveProperty(key, JSON.parse(shown))
})
