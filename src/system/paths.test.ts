import { expect, test } from 'vitest'
import { isWithin } from './paths.ts'

test.each([
  ['/work/app', '/work/app', true],
  ['/work/app/src/a.ts', '/work/app', true],
  ['/work/app', '/', true],
  ['/work/app2', '/work/app', false],
  ['/work', '/work/app', false],
])('%s within %s: %s', (path, folder, expected) => {
  expect(isWithin(path, folder)).toBe(expected)
})
