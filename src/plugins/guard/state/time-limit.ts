import { setImmediate } from 'node:timers/promises'
import { now } from '../../../system/clock.ts'
import { Unchecked } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { perCall } from './per-call.ts'

/** For the whole call. It is well below a hook's timeout, so that the stop can give its cause. */
export const LIMIT_SECONDS = 15

/** The guard shares its thread with every other session's events. */
const LONGEST_TURN_MS = 4

const clockOf = perCall(() => {
  return { deadline: now() + LIMIT_SECONDS * 1000, turnEnds: now() + LONGEST_TURN_MS }
})

export function msLeft(context: GuardContext): number {
  return Math.max(1, Math.ceil(clockOf(context).deadline - now()))
}

/** Every long loop awaits this. It lets other sessions be answered, and throws when time is up. */
export function pause(context: GuardContext, subject = 'the line'): Promise<void> | undefined {
  const clock = clockOf(context)
  const time = now()
  if (time > clock.deadline) {
    throw new Unchecked(`${LIMIT_SECONDS} seconds were not enough to go through ${subject}`)
  }
  if (time < clock.turnEnds) return undefined
  return setImmediate().then(() => {
    clock.turnEnds = now() + LONGEST_TURN_MS
  })
}

/** `flatMap` for a list of any length. */
export async function collect<Item, Result>(
  context: GuardContext,
  items: Iterable<Item> | AsyncIterable<Item>,
  expand: (item: Item) => readonly Result[] | Promise<readonly Result[]>,
): Promise<Result[]> {
  const results: Result[] = []
  for await (const item of items) {
    for (const result of await expand(item)) results.push(result)
    await pause(context, 'the paths that it names')
  }
  return results
}

/** `filter` for a list of any length. */
export function select<Item>(
  context: GuardContext,
  items: Iterable<Item> | AsyncIterable<Item>,
  isKept: (item: Item) => unknown,
): Promise<Item[]> {
  return collect(context, items, (item) => (isKept(item) ? [item] : []))
}
