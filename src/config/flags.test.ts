import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { homeAt } from '../system/home.ts'
import { readFlag, writeFlag } from './flags.ts'

const FLAG = { table: 'memory', key: 'capture', comment: 'why' }

function homeWith(content) {
  const home = homeAt(scratch())
  if (content !== undefined) writeFileSync(home.config, content)
  return home
}

test('a missing file is created', () => {
  const home = homeWith(undefined)
  expect(readFlag(home, FLAG)).toBeUndefined()
  writeFlag(home, FLAG, true)
  expect(readFileSync(home.config, 'utf8')).toMatch(/^# .*\n\n\[memory]\ncapture = true # why\n$/)
})

test.each([
  ['', '[memory]\ncapture = true # why\n'],
  [
    '# Mine\n[server]\non = false',
    '# Mine\n[server]\non = false\n\n[memory]\ncapture = true # why',
  ],
  ['[memory]', '[memory]\ncapture = true # why'],
  [
    '\uFEFF[ "memory" ] # mine\r\nrecall = false \r\n',
    '\uFEFF[ "memory" ] # mine\r\ncapture = true # why\r\nrecall = false \r\n',
  ],
  [
    '# Mine\nmemory.recall = false\n',
    '# Mine\nmemory.capture = true # why\nmemory.recall = false\n',
  ],
  [
    'a = """\n[memory]\ncapture = false\n"""\n',
    'a = """\n[memory]\ncapture = false\n"""\n\n[memory]\ncapture = true # why\n',
  ],
])('a flag is added to %j', (before, after) => {
  const home = homeWith(before)
  expect(readFlag(home, FLAG)).toBeUndefined()
  writeFlag(home, FLAG, true)
  expect(readFlag(home, FLAG)).toBe(true)
  expect(readFileSync(home.config, 'utf8')).toBe(after)
})

test.each([
  '\uFEFF[memory]\r\n\t"capture"\t=VALUE\t# capture = false\r\n',
  '[other]\ncapture = false\n[memory]\n# capture = false\ncapture = VALUE',
  'memory.recall = false\nmemory . capture = VALUE\n',
  'memory = { recall = false, capture = VALUE }\n',
])('only the value changes in %j', (text) => {
  const home = homeWith(text.replace('VALUE', 'false'))
  writeFlag(home, FLAG, true)
  expect(readFileSync(home.config, 'utf8')).toBe(text.replace('VALUE', 'true'))
})

test.each([
  ['an inline table without the flag', 'memory = { recall = false }'],
  ['a value of another type', '[memory]\ncapture = "yes" # capture = false'],
  ['an array of tables', '[[memory]]\n'],
  ['text that is not UTF-8', Buffer.from('# café\n', 'latin1')],
])('a file with %s is left for the user to edit', (_, content) => {
  const home = homeWith(content)
  expect(() => writeFlag(home, FLAG, true)).toThrow('Set `capture = true` under [memory] in')
  expect(readFileSync(home.config)).toEqual(Buffer.from(content))
})
