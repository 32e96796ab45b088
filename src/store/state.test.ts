import { expect, it, onTestFinished, vi } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { stateFor, sweepSessions } from './state.ts'
import { Store } from './store.ts'

const increment = (count = 0) => count + 1
const rethrow = (error) => {
  throw error
}

function open(files) {
  const store = new Store(scratch(files))
  onTestFinished(() => store.close())
  const at = (id, { session = 's', host = 'h', ...options } = {}) =>
    stateFor({ store, event: { id, host, session }, plugin: 'p', onError: rethrow, ...options })
  return { store, at }
}

it('keeps sessions, hosts and plugins apart, and shares what is user-wide', () => {
  const { at } = open()
  at('1').session.set('key', { kept: [1] })
  at('1').user.set('key', 'shared')
  expect(at('2').session.get('key')).toEqual({ kept: [1] })
  for (const other of [{ session: 'x' }, { host: 'x' }, { plugin: 'x' }]) {
    expect(at('2', other).session.get('key')).toBeUndefined()
    expect(at('2', other).user.get('key')).toBe(other.plugin ? undefined : 'shared')
  }
  at('3').session.delete('key')
  expect(at('4').session.get('key')).toBeUndefined()
})

it('shows an event that runs again what it saw, and writes nothing twice', () => {
  const { at } = open()
  const play = ({ session }) => [session.get('n'), session.update('n', increment), session.get('n')]
  expect(play(at('1'))).toEqual([undefined, 1, 1])
  expect(play(at('2'))).toEqual([1, 2, 2])
  expect(play(at('1'))).toEqual([undefined, 1, 1])
  expect(at('3').session.get('n')).toBe(2)
})

it('finishes the writes of an event that was cut short', () => {
  const { at } = open()
  at('1').session.update('n', increment)
  const { session } = at('1')
  expect([session.update('n', increment), session.update('n', increment)]).toEqual([1, 2])
  expect(at('2').session.get('n')).toBe(2)
})

it('loses no update when another event gets in between', () => {
  const { at } = open()
  const interrupted = vi.fn(increment).mockImplementationOnce((count) => {
    at('2').session.update('n', increment)
    return increment(count)
  })
  expect(at('1').session.update('n', interrupted)).toBe(2)
})

it('stores nothing of a trial', () => {
  const { at } = open()
  expect(at('1', { dryRun: true }).user.update('n', increment)).toBe(1)
  expect(at('2').user.get('n')).toBeUndefined()
})

it('goes on in memory when the store is damaged, and says so', () => {
  const onError = vi.fn()
  const { session } = open({ 'events.db': 'damaged'.repeat(100) }).at('1', { onError })
  session.set('n', 1)
  expect(session.update('n', increment)).toBe(2)
  expect(onError).toHaveBeenCalled()
})

it('refuses a value over its limit', () => {
  const { user } = open().at('1')
  expect(() => user.set('key', 'x'.repeat(1024 * 1024))).toThrow('1 MiB at most')
})

it('forgets a session after 30 days, and the user never', () => {
  const { store, at } = open()
  for (const scope of ['session', 'user']) at('1')[scope].set('key', true)
  vi.setSystemTime(Date.now() + 31 * 24 * 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
  sweepSessions(store)
  expect([at('2').session.get('key'), at('2').user.get('key')]).toEqual([undefined, true])
})
