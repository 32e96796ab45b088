import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NEAR_MISSES } from '../../bench/secret-forms.ts'
import { redact } from './redact.ts'

const token = `ghp_${'aB3dE6gH9'.repeat(4)}`

// Quadratic time on this much text would run into the test's own limit.
test('gets through a long run of near misses, and finds the secret before it', () => {
  const units = fc.array(fc.constantFrom(...NEAR_MISSES), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(units, (unit) => {
      const text = `${token} .\n${''.padEnd(2 ** 18, unit.join(''))}`
      expect(redact(text).slice(0, 12)).toBe('[redacted] .')
    }),
    { numRuns: NEAR_MISSES.length + 30, examples: NEAR_MISSES.map((unit) => [[unit]]) },
  )
}, 120_000)

test('finds a token amid any text', () => {
  const text = fc.string({ unit: 'binary' })
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(redact(`${before} ${token} ${after}`)).not.toContain(token)
    }),
    { numRuns: 500 },
  )
})
