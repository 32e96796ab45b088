import { EFFECTS } from '../core/answers.ts'
import { EVENT_NAMES } from '../core/events.ts'
import type { Host } from '../core/host.ts'
import type { Manifest } from '../core/manifest.ts'
import type { Builtin } from '../plugins/builtin.ts'

/** What each plugin cannot do on this host. These are facts of the host, and not faults. */
export function gapsOn(
  host: Host,
  enabled: readonly Builtin[],
  manifests: readonly Manifest[],
): Record<string, string[]> {
  const builtins = enabled.map(({ name, needs = [] }): [string, string[]] => {
    const unmet = needs.filter(({ event, effect }) => {
      const effects = host.protocol.capabilities[event]?.effects
      return !effects || (effect && !effects.includes(effect))
    })
    return [name, unmet.map(({ to }) => `cannot ${to}`)]
  })
  const users = manifests.map((each): [string, string[]] => [each.name, gapsOf(each, host)])
  return Object.fromEntries([...builtins, ...users].filter(([, gaps]) => gaps.length > 0))
}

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
