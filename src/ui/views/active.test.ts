import { expect, test } from 'vitest'
import { HOUR_MS } from '../../core/time.ts'
import { stateOf } from './active.ts'

const helper = { id: 'helper' }
const PERMISSION = { type: 'WAITING', reason: 'permission' }

function after(steps, ms = 0) {
  const entries = steps.map((step, at) => ({ at, ...(step.type ? step : { type: step }) }))
  return stateOf(entries, steps.length + ms)?.state
}

test.each([
  [undefined, ['STARTED']],
  ['working', ['PROMPT', 'LOOKED']],
  ['working', ['PROMPT', 'CALL', 'DENIED']],
  ['working', ['PROMPT', 'COMPACTED', { type: 'STARTED', reason: 'compact' }]],
  ['permission', ['PROMPT', 'CALL', 'ASKED']],
  ['question', ['PROMPT', 'CALL', { type: 'WAITING', reason: 'question' }]],
  ['working', ['PROMPT', 'CALL', PERMISSION, 'RESULT']],
  ['permission', ['PROMPT', PERMISSION, { type: 'RESULT', agent: helper }]],
  ['working', ['PROMPT', { ...PERMISSION, agent: helper }, 'PROMPT']],
  ['finished', ['PROMPT', 'REPLY', 'CAPTURED']],
  ['finished', ['REPLY', { type: 'PROMPT', status: 'blocked' }, 'DENIED']],
  ['rate-limit', ['PROMPT', { type: 'TURN_FAILED', reason: 'rate-limit' }]],
  [undefined, ['PROMPT', PERMISSION, 'ENDED']],
  [undefined, ['PROMPT', PERMISSION, { type: 'STARTED', reason: 'resume' }]],
])('a session is %s after %j', (state, steps) => {
  expect(after(steps)).toBe(state)
})

test('an agent that has gone silent is no longer working, but a question waits for hours', () => {
  expect(after(['PROMPT'], HOUR_MS)).toBeUndefined()
  expect(after([PERMISSION], HOUR_MS)).toBe('permission')
  expect(after([PERMISSION], 13 * HOUR_MS)).toBeUndefined()
})
