import { randomBytes } from 'node:crypto'
import { loadSwitches, saveSwitches } from '../config/switches.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { idsOf } from './index.ts'
import { type Location, saveEntries } from './registry.ts'

export interface Join {
  home: Home
  store: Store
  /** The id that is given up, and the one that stays. */
  from: string
  into: string
}

/**
 * How an owner of data takes part when two projects become one. An owner that reads its data by
 * all of `idsOf`, as the trail and the switches do, needs none.
 */
export interface Joiner {
  /** Throws a `UserError` if the user must not link these two. */
  check?(join: Join): void
  /** Moves the data. It is called again and again, so it must be cheap once nothing is left. */
  move(join: Join): void | Promise<void>
}

/**
 * Moves whatever is still stored under the project's former ids. A join is one line in the
 * registry and this follows it, so one that is cut short is finished by the next caller.
 */
export async function finishJoins(
  home: Home,
  store: Store,
  projectId: string,
  joiners: readonly Joiner[],
): Promise<void> {
  const [into = projectId, ...former] = idsOf(home, projectId)
  for (const from of former) {
    for (const joiner of joiners) await joiner.move({ home, store, from, into })
  }
}

export async function joinProjects(join: Join, joiners: readonly Joiner[]): Promise<void> {
  const { home, store, from, into } = join
  for (const id of [from, into]) await finishJoins(home, store, id, joiners)
  for (const joiner of joiners) joiner.check?.(join)
  saveEntries(home, [{ join: from, into }])
  await finishJoins(home, store, into, joiners)
}

/** Makes a new, empty project of one checkout. What was off in it stays off. */
export function splitOff(home: Home, location: Location): void {
  const id = `${location.path}#${randomBytes(6).toString('hex')}`
  const switches = loadSwitches(home)
  const off = idsOf(home, location.id).flatMap((each) => switches[each] ?? [])
  if (off.length > 0) saveSwitches(home, { ...switches, [id]: off })
  saveEntries(home, [{ location: { ...location, id } }])
}
