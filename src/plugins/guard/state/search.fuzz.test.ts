import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { linesFound, searchOf } from './search.ts'

const LINES = [
  'PORT=3000',
  'API_KEY=ab12+cd/ef',
  'export name="two words"',
  '# a note (old)',
  'LIST=[a|b]',
  'DIR=c:\\a',
  'a',
  'aa?',
  '{1}',
]

const IN_ANY = String.raw`a A = 1 _ . \. \w \<a a\> [A-Z_] [^=] []a] [\.] [[:alnum:]] [^[:space:]]
  [[:punct:]] [[:xdigit:]_]`.split(/\s+/)
const OPERATORS = ['(', ')', '{', '}', '|', '+', '?']

/** `mark` stands before an operator, and `plain` before the same character as text. */
function patterns(mark, plain) {
  const atom = fc.constantFrom(...IN_ANY, ...OPERATORS.map((each) => plain + each))
  const choice = fc.tuple(atom, atom).map(([a, b]) => `${mark}(${a}${mark}|${b}${mark})`)
  const repeat = fc.constantFrom('', '*', `${mark}+`, `${mark}?`, `${mark}{2${mark}}`)
  const piece = fc.tuple(fc.oneof(atom, choice), repeat).filter(([a, b]) => !(a === 'a\\>' && b))
  const pieces = fc.array(piece, { minLength: 1, maxLength: 3 })
  return fc
    .tuple(fc.constantFrom('', '^'), pieces, fc.constantFrom('', '$'))
    .map((parts) => parts.flat(2).join(''))
}

it.each([
  ['-G', patterns('\\', '')],
  ['-E', patterns('', '\\')],
  ['-F', patterns('', '')],
])('finds the lines that grep %s finds', (syntax, pattern) => {
  const text = LINES.join('\n')
  const env = { PATH: process.env.PATH, LC_ALL: 'C' }
  fc.assert(
    fc.property(pattern, fc.subarray(['-i', '-v', '-x']), (written, flags) => {
      const args = [syntax, ...flags, '-e', written]
      const { stdout, status } = spawnSync('grep', args, { input: text, encoding: 'utf8', env })
      expect(status).toBeLessThan(2)
      const found = linesFound(searchOf({ program: 'grep', args, unknown: [] }), text)
      expect(found).toEqual(stdout.split('\n').slice(0, -1))
    }),
    { numRuns: 300 },
  )
})
