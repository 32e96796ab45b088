import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

const DECLARATION = '(?:async )?(?:function|const|type|interface)'

/** Each name that an entry exports, with the text of the file that declares it. */
function exportsOf(entry) {
  const read = (file) => readFileSync(join('src', file), 'utf8')
  const source = read(entry)
  const passedOn = [...source.matchAll(/^export (?:type )?\{([^}]+)\} from '(.+)'/gm)].flatMap(
    ([, names, file]) => names.match(/\b(?!type\b)\w+/g).map((name) => [name, read(file)]),
  )
  const own = source.matchAll(new RegExp(`^export (?:${DECLARATION}|\\* as) (\\w+)`, 'gm'))
  return [...passedOn, ...[...own].map(([, name]) => [name, source])]
}

test.each(['index.ts', 'testing.ts'])('all that %s exports has an example', (entry) => {
  const hasExample = ([name, source]) =>
    new RegExp(
      `@example(?:(?!\\*/).)+\\*/\\nexport (?:${DECLARATION}|\\* as) ${name}\\b`,
      's',
    ).test(source)
  const exported = exportsOf(entry)
  expect(exported.length).toBeGreaterThan(3)
  expect(exported.filter((each) => !hasExample(each)).map(([name]) => name)).toEqual([])
})
