import { EFFECTS } from '../core/answers.ts'
import { EVENT_NAMES, type EventName } from '../core/events.ts'
import type { Host } from '../core/host.ts'

/** The support table, heading first: what each host can do at each event. */
export function supportRows(hosts: readonly Host[]): string[][] {
  const events = EVENT_NAMES.filter((name) =>
    hosts.some((host) => host.protocol.capabilities[name]),
  )
  const titles = hosts.map(({ title }) => title)
  const rows = events.map((name) => [name, ...hosts.map((host) => describeSupport(host, name))])
  return [['Event', ...titles], ...rows]
}

function describeSupport({ protocol }: Host, name: EventName): string {
  const effects = protocol.capabilities[name]?.effects
  if (!effects) return 'never'
  const applied = EFFECTS[name].filter((effect) => effect !== 'message' && effects.includes(effect))
  return applied.join(', ') || 'fires'
}
