// When no hook can see an event, because Belay cannot run or read it, the guard and every other
// `refuse` hook must still stop it.
import { isOff } from '../config/switches.ts'
import { EVENT_NAMES, type EventName } from '../core/events.ts'
import { manifestOf } from '../core/manifest.ts'
import { writeFallbackAnswers } from '../launcher/cannot-answer.ts'
import { overlayGuards } from '../overlays/index.ts'
import { BUILTINS } from '../plugins/index.ts'
import type { Home } from '../system/home.ts'
import type { FilePlugin } from './hook-files/plugins.ts'
import { readSwitches } from './switches.ts'

/** For each event that a `refuse` hook covers, the name of one such plugin. */
export function findRefusers(
  home: Home,
  userPlugins: readonly FilePlugin[],
  off: readonly string[],
): Map<EventName, string> {
  const manifests = [...BUILTINS.map(manifestOf), ...userPlugins.map(({ manifest }) => manifest)]
  const refusers = manifests.flatMap(({ name, hooks }) =>
    EVENT_NAMES.filter((event) => hooks[event]?.onFailure === 'refuse').map(
      (event): [EventName, string] => [event, name],
    ),
  )
  return new Map([...overlayGuards(home), ...refusers].filter(([, name]) => !isOff(off, name)))
}

/** Tells the launcher, which answers by itself when Belay cannot run. */
export function saveRefusers(home: Home, userPlugins: readonly FilePlugin[]): void {
  writeFallbackAnswers(home, findRefusers(home, userPlugins, readSwitches(home).off))
}
