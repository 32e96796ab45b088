import { expect, test } from 'vitest'
import { parseOptions } from './options.ts'

test.each([['-am', 'x'], ['-amx'], ['--message=x'], ['--message', 'x']])(
  '%s has a value',
  (...args) => {
    const options = parseOptions(args, ['-m', '--message'])
    expect(options.value('-m', '--message')).toBe('x')
    expect(options.operands).toEqual([])
  },
)

test('flags may be bundled, and `--` ends them', () => {
  const options = parseOptions(['a', '-rf', '--', '-n'])
  expect([options.has('-f'), options.has('-n')]).toEqual([true, false])
  expect(options.operands).toEqual([
    { value: 'a', position: 0 },
    { value: '-n', position: 3 },
  ])
})
