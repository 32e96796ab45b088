import { expect, test, vi } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { guard } from './index.ts'

vi.mock('./rules/index.ts', () => {
  const command = () => {
    throw new Error('out of range')
  }
  return { RULES: [{ id: 'files.faulty', programs: ['rm'], command }], switchesOf: () => [] }
})

test('a call that a rule fails on is stopped, and can be let through', async () => {
  const { fire } = drive(guard)
  const reason = expect.stringMatching(/could not be checked.*files\.faulty.*out of range/)
  expect(await fire('pre-tool', { command: 'rm x' })).toEqual({
    decision: 'ask',
    reason,
    summary: reason,
  })
  expect(await fire('pre-tool', { command: 'ls' })).toEqual({})
})
