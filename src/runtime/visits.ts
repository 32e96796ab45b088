import type { Visit } from '../core/dispatch.ts'
import type { Outcome } from '../core/outcome.ts'
import { answersIn, type Copies, replayed } from './copies.ts'

export function joined(first: Visit | undefined, second: Visit): Visit {
  if (!first) return second
  return {
    steps: [...first.steps, ...second.steps],
    version: first.version + second.version,
    async observe(outcome) {
      await first.observe(outcome)
      await second.observe(outcome)
    },
    leave: second.leave,
  }
}

/** The visit itself for the first copy of an event, and for a second, a replay of its answers. */
export async function onlyOnce(visit: Visit, eventId: string, copies: Copies): Promise<Visit> {
  if (visit.version === '') return visit
  const key = `${eventId} ${visit.version}`
  const earlier = await copies.join(key)
  if (earlier) {
    const steps = visit.steps.map((step) => replayed(step, earlier))
    return { ...visit, steps, observe: () => undefined }
  }
  const leave = (outcome?: Outcome): void => {
    visit.leave?.()
    // Where a built-in ended the chain, these steps have not had their say.
    const [first] = visit.steps
    const isWhole =
      outcome && (!first || outcome.runs.some(({ source }) => source === first.source))
    copies.settle(key, isWhole ? answersIn(outcome, visit.steps) : undefined)
  }
  return { ...visit, leave }
}
