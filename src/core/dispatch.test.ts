import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { EFFECTS } from './answers.ts'
import { dispatch } from './dispatch.ts'

function fire(event, hooks, conditions = {}) {
  const steps = hooks.map((hook, index) => ({ source: `p${index}`, may: EFFECTS[event], ...hook }))
  return dispatch(event, steps, { applies: EFFECTS[event], now: Date.now, ...conditions })
}

const answering = (answer) => ({ run: () => answer })
const hanging = () => new Promise(() => undefined)
const throwing = () => {
  throw new Error('broken')
}

describe('combining answers', () => {
  it('runs one hook at a time, and keeps their order', async () => {
    const seen = []
    const slow = async () => {
      await new Promise(setImmediate)
      return { context: `turn ${seen.push('slow')}` }
    }
    const quick = () => ({ context: `turn ${seen.push('quick')}` })
    const { context } = await fire('prompt', [{ run: slow }, { run: quick }])
    expect(context).toEqual([
      { source: 'p0', text: 'turn 1' },
      { source: 'p1', text: 'turn 2' },
    ])
  })

  it('ends at a denial, dropping context and keeping messages', async () => {
    const run = vi.fn()
    const first = answering({ context: 'for the model', message: 'for the user' })
    const outcome = await fire('pre-tool', [first, answering({ decision: 'deny' }), { run }])
    expect(outcome).toMatchObject({ context: [], messages: [{ text: 'for the user' }] })
    expect(run).not.toHaveBeenCalled()
  })

  it('lets a later variable replace an earlier one', async () => {
    const hooks = [{ env: { A: '1', B: '1' } }, { env: { B: null } }].map(answering)
    expect((await fire('cd', hooks)).env).toEqual({ A: '1', B: null })
  })

  it('gives the verdict to the first of the tightest, whatever surrounds it', async () => {
    const move = fc.constantFrom(undefined, 'allow', 'ask', 'deny', 'throw', 'throw and refuse')
    const hookFor = (name) =>
      name?.startsWith('throw')
        ? { run: throwing, onFailure: name === 'throw' ? 'report' : 'refuse' }
        : answering({ decision: name })

    await fc.assert(
      fc.asyncProperty(fc.array(move, { maxLength: 6 }), fc.boolean(), async (moves, attended) => {
        const applies = attended ? ['deny', 'ask'] : ['deny']
        const denials = ['deny', 'throw and refuse', ...(attended ? [] : ['ask'])]
        const denier = moves.findIndex((each) => denials.includes(each))
        const [decision, by] = denier >= 0 ? ['deny', denier] : ['ask', moves.indexOf('ask')]
        const { verdict } = await fire('pre-tool', moves.map(hookFor), { applies })
        expect(verdict).toEqual(by < 0 ? undefined : { decision, by: `p${by}` })
      }),
      { numRuns: 500 },
    )
  })

  it('reports what the host cannot apply, and goes on', async () => {
    const hooks = [{ decision: 'block' }, { message: 'still run' }].map(answering)
    const outcome = await fire('pre-compact', hooks, { applies: ['message'] })
    expect(outcome.verdict).toBeUndefined()
    expect(outcome.reports).toEqual([{ id: 'hook-not-applied', source: 'p0', effect: 'block' }])
    expect(outcome.messages).toHaveLength(1)
  })
})

describe('failures', () => {
  it.each([
    ['pre-tool', { decision: 'allow', context: 'x' }, 'grant'],
    ['post-tool', { decision: 'deny', context: 'x' }, 'grant'],
    ['pre-tool', { updatedInput: {}, context: 'x' }, 'output'],
    ['pre-tool', { reason: 'why', context: 'x' }, 'output'],
    ['pre-tool', { context: 7 }, 'output'],
    ['pre-tool', true, 'output'],
    ['session-start', { env: { 'A;B': '' }, context: 'x' }, 'output'],
  ])('at %s, nothing of %j counts', async (event, answer, cause) => {
    const outcome = await fire(event, [answering(answer)])
    expect(outcome.verdict).toBeUndefined()
    expect(outcome).toMatchObject({ context: [], reports: [{ id: 'hook-failed', cause }] })
  })

  it.each([
    ['pre-tool', 'deny'],
    ['prompt', 'block'],
    ['session-start', undefined],
  ])('a failed refuse hook at %s comes to %s', async (event, decision) => {
    const { verdict, reports } = await fire(event, [{ run: throwing, onFailure: 'refuse' }])
    expect(verdict?.decision).toBe(decision)
    expect(reports[0]).toMatchObject({ cause: 'threw', detail: 'broken' })
  })
})

describe('deadlines', () => {
  beforeEach(() => void vi.useFakeTimers())
  afterEach(() => void vi.useRealTimers())

  async function settled(outcome) {
    await vi.runAllTimersAsync()
    return outcome
  }

  it('stops a slow hook and runs the next', async () => {
    const stop = vi.fn()
    const hooks = [{ run: hanging, timeout: 2, stop }, answering({ decision: 'deny' })]
    const outcome = await settled(fire('pre-tool', hooks))
    expect(stop).toHaveBeenCalledOnce()
    expect(outcome).toMatchObject({ verdict: { by: 'p1' }, reports: [{ cause: 'timeout' }] })
    expect(outcome.runs[0].ms).toBe(2000)
  })

  it('starts nothing once the event is out of time, and a refuse hook then denies', async () => {
    const run = vi.fn()
    const hooks = [{ run: hanging }, { run, onFailure: 'refuse' }]
    const outcome = await settled(fire('pre-tool', hooks, { eventTimeout: 1 }))
    expect(run).not.toHaveBeenCalled()
    expect(outcome.reports.map(({ cause }) => cause)).toEqual(['timeout', 'event-timeout'])
    expect(outcome.verdict).toEqual({ decision: 'deny', by: 'p1' })
  })

  it('does not count the wait for its process against a hook', async () => {
    const prepare = () => new Promise((resolve) => setTimeout(resolve, 5000))
    const hook = { prepare, timeout: 1, run: async () => ({ context: 'in time' }) }
    const outcome = await settled(fire('prompt', [hook]))
    expect(outcome).toMatchObject({ reports: [], context: [{ text: 'in time' }] })
  })
})
