import { expect, test } from 'vitest'
import { isWithin } from './paths.ts'

test.each([
  ['/code/app', '/code/app', true],
  ['/code/app/src/a.ts', '/code/app', true],
  ['/code/app', '/', true],
  ['/code/app2', '/code/app', false],
  ['/code', '/code/app', false],
])('%s within %s: %s', (path, folder, expected) => {
  expect(isWithin(path, folder)).toBe(expected)
})
