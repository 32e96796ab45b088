import { EFFECTS } from '../core/answers.ts'
import { EVENT_NAMES } from '../core/events.ts'
import { type Host, unmetNeeds } from '../core/host.ts'
import type { Manifest } from '../core/manifest.ts'

/** What each plugin cannot do on this host. These are facts of the host, and not faults. */
export function gapsOn(host: Host, manifests: readonly Manifest[]): Record<string, string[]> {
  const gaps = manifests.map((each): [string, string[]] => [
    each.name,
    each.needs ? unmetNeeds(each.needs, host) : gapsOf(each, host),
  ])
  return Object.fromEntries(gaps.filter(([, lines]) => lines.length > 0))
}

/** For a plugin that does not say what it needs, everything that its hooks might answer counts. */
function gapsOf({ hooks }: Manifest, { protocol }: Host): string[] {
  return EVENT_NAMES.filter((name) => hooks[name]).flatMap((name) => {
    // `belay launch` fires this one, whatever the host.
    if (name === 'pre-env') return []
    const effects = protocol.capabilities[name]?.effects
    if (!effects) return [`${name} never fires`]
    const lacking = EFFECTS[name].filter((each) => each !== 'message' && !effects.includes(each))
    return lacking.length > 0 ? [`${name} cannot apply ${lacking.join(' or ')}`] : []
  })
}
