import { expect, test } from 'vitest'
import { wired } from '../support/session.ts'
import { soak } from '../support/soak.ts'

test('killing the server under sixteen sessions changes no verdict, and loses and doubles nothing', async () => {
  const { kills, faults } = await soak(await wired(), 600, 3)
  expect(faults).toEqual({
    answers: [],
    trail: [],
    turns: [],
    changes: [],
    undos: [],
    counts: [],
    chain: [],
    processes: [],
  })
  expect(kills).toBeGreaterThan(0)
})
