import { EVENT_NAMES, type EventName } from './events.ts'
import type { HostInstall } from './host-install.ts'
import type { Capabilities, Capability, HostProtocol } from './host-protocol.ts'
import type { SessionDatabase, TranscriptFormat } from './host-transcript.ts'
import type { Need } from './plugin.ts'

export * from './host-install.ts'
export * from './host-protocol.ts'
export * from './host-transcript.ts'

/** A coding agent that runs Belay's hooks. */
export interface Host {
  id: string
  title: string
  protocol: HostProtocol
  install: HostInstall
  transcript?: TranscriptFormat
  sessionDatabase?: SessionDatabase
}

/** The event names that are registered with the host, each with Belay's name for that event. */
export function nativeEvents({ protocol }: Host): Map<string, EventName> {
  const entries = Object.entries(protocol.capabilities) as [EventName, Capability][]
  return new Map(entries.flatMap(([name, { native }]) => native.map((each) => [each, name])))
}

/** The event names to register with a host. */
export function nativeNames(capabilities: Capabilities): string[] {
  return Object.values(capabilities).flatMap(({ native }) => native)
}

/** Belay's name for one of the host's events, registered or not. */
export function eventNameOf({ protocol }: Host, native: string): EventName | undefined {
  return EVENT_NAMES.find((name) => {
    const capability = protocol.capabilities[name]
    return capability?.native.includes(native) || capability?.unregistered?.includes(native)
  })
}

/** What the host lacks of a plugin's needs, a line each. */
export function unmetNeeds(needs: readonly Need[], { protocol }: Host): string[] {
  const unmet = needs.filter(({ event, effect }) => {
    const effects = protocol.capabilities[event]?.effects
    return !effects || (effect && !effects.includes(effect))
  })
  return unmet.map(({ to }) => `cannot ${to}`)
}
