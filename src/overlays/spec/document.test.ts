import fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../core/errors.ts'
import { HookFailure } from '../../core/failure.ts'
import { readDocument } from './document.ts'
import { validate } from './manifest.ts'
import { answerOf } from './output.ts'

const read = (name, text) => readDocument(new Map([[name, Buffer.from(text)]]))

test.each([
  ['overlay.cfg', 'name = "é"\npriority = 5\n'],
  ['overlay.cfg', '#!/usr/bin/env .YAML\nname: é\npriority: 5\n'],
  ['overlay.cfg', '#!json\n{"name": "é", "priority": 5}'],
  ['OVERLAY.md', '---\n# a comment\nname: é\n\npriority: 5\n...\nThe body.\n---\n'],
  ['OVERLAY.md', '--- \n#!toml\nname = "é"\npriority = 5\n---'],
])('%s reads the same with a BOM and CRLF: %j', (name, text) => {
  for (const variant of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    expect({ ...read(name, variant) }).toEqual({ name: 'é', priority: 5n })
  }
})

test.each([
  ['overlay.cfg', 'a = 1\nb = ', 'line 2'],
  ['overlay.cfg', 'a = 2027-01-01', 'date'],
  ['overlay.cfg', '#!xml\n<a/>', 'unsupported-format'],
  ['overlay.cfg', '#!json\n{"a": 1, "a": 2}', 'repeats a key'],
  ['overlay.cfg', '#!yaml\na: &x [1]\nb: *x', 'anchors'],
  ['overlay.cfg', '#!yaml\na: !!str 1', 'tags'],
  ['overlay.cfg', '#!yaml\n1: a', 'not a string'],
  ['overlay.cfg', `#!yaml\na: ${'['.repeat(100_000)}`, 'nested'],
  ['overlay.cfg', '#'.repeat(2 ** 20 + 1), 'too-large'],
  ['OVERLAY.md', '\n---\na: 1\n---\n', 'malformed-fence'],
  ['OVERLAY.md', '---\na: 1\n', 'unterminated-front-matter'],
  ['OVERLAY.md', '---\n- a\n---\n', 'not-a-mapping'],
])('a faulty %s is refused with its cause (%#)', (name, text, cause) => {
  expect(() => read(name, text)).toThrow(cause)
})

const PIECES = [
  '---\n',
  '#!yaml\n',
  '#!json\n',
  '[hooks]\n',
  'hooks',
  'pre-tool',
  'run',
  'env',
  ' = ',
  ': ',
  '\n',
  '  ',
  '{',
  '}',
  '[',
  ']',
  '"',
  ',',
  '5',
  'false',
  '__proto__',
  '\ufeff',
  '\\u',
  '- ',
]
const texts = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ maxLength: 3 })), { maxLength: 30 })
  .map((parts) => parts.join(''))

function errorOf(work) {
  try {
    work()
    return undefined
  } catch (error) {
    return error
  }
}

test('any manifest is read or refused in words', () => {
  fc.assert(
    fc.property(fc.constantFrom('overlay.cfg', 'OVERLAY.md'), texts, (name, text) => {
      const error = errorOf(() => validate(read(name, text), []))
      return error === undefined || error instanceof UserError
    }),
    { numRuns: 2000 },
  )
})

test("any output is an answer or a hook's failure", () => {
  const limits = { max_output: 65_536, max_payload: 1 }
  fc.assert(
    fc.property(
      fc.constantFrom('pre-env', 'pre-tool'),
      fc.oneof(texts, fc.json()),
      (event, text) => {
        const error = errorOf(() =>
          answerOf(event, [], { stdout: Buffer.from(text), exit: 0 }, limits),
        )
        return error === undefined || error instanceof HookFailure
      },
    ),
    { numRuns: 2000 },
  )
})
