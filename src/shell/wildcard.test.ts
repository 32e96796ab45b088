import { expect, test } from 'vitest'
import { starWildcard, wildcard } from './wildcard.ts'

test.each([
  ['*.key', 'certs/a.key', true, true],
  ['a*a', 'a', false, false],
  ['v?', 'v1', true, false],
  ['v?', 'v?', true, true],
  ['app/[id]/*', 'app/i/page', true, false],
  ['app/[id]/*', 'app/[id]/page', false, true],
  ['[![:digit:]]', 'x', true, false],
  ['[![:digit:]]', '[![:digit:]]', false, true],
])('%s against %s: %s, and with stars alone %s', (pattern, text, full, starsAlone) => {
  expect(wildcard(pattern)(text)).toBe(full)
  expect(starWildcard(pattern)(text)).toBe(starsAlone)
})
