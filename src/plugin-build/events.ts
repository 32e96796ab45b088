// Which of a host's events a built plugin hears, and what the host cannot do for it.
import { EFFECTS } from '../core/answers.ts'
import { DEFAULT_TIMEOUT_SECONDS } from '../core/dispatch.ts'
import { EVENT_NAMES, type EventName } from '../core/events.ts'
import { type Host, nativeEvents, unmetNeeds } from '../core/host.ts'
import { LONGEST_TIMEOUT_SECONDS } from '../core/manifest.ts'
import { OBSERVE_TIMEOUT_SECONDS } from '../runtime/sources/steps.ts'
import type { Built } from './standalone/hook.ts'

/** For Node to start, so that a slow hook meets its own timeout before the host's. */
const MARGIN_SECONDS = 5

type Manifest = Built['manifest']

/** The host's names for the events to register, each with its timeout in seconds. */
export function eventsFor(manifest: Manifest, host: Host): Map<string, number> {
  const { hooks, observes, hasTools } = manifest
  const heard = new Set(observes ? EVENT_NAMES : hookedEvents(manifest))
  // A prompt begins a new turn, and carries the context that an earlier event could not.
  const takesContext = (name: EventName) => effectsAt(host, name)?.includes('context') ?? true
  if (![...heard].every(takesContext)) heard.add('prompt')
  // It tells the MCP server who is calling.
  if (hasTools) heard.add('pre-tool')

  const events = new Map<string, number>()
  for (const [native, name] of nativeEvents(host)) {
    if (!heard.has(name)) continue
    const own = hooks[name] ? (hooks[name].timeout ?? DEFAULT_TIMEOUT_SECONDS) : 0
    const beside = MARGIN_SECONDS + (observes ? OBSERVE_TIMEOUT_SECONDS : 0)
    events.set(native, Math.ceil(Math.min(own, LONGEST_TIMEOUT_SECONDS)) + beside)
  }
  return events
}

/** What the host cannot do for this plugin, a line each. */
export function limitsOf(manifest: Manifest, host: Host): string[] {
  const limits = hookedEvents(manifest).flatMap((name) => {
    const capability = host.protocol.capabilities[name]
    if (!capability) return `${name}: never fires`
    // Context and messages wait for an event that can carry them.
    const lacking = EFFECTS[name].filter(
      (effect) => !['context', 'message', ...capability.effects].includes(effect),
    )
    const parts = [lacking.length > 0 && `cannot apply ${lacking.join(', ')}.`, capability.note]
    return parts.some(Boolean) ? `${name}: ${parts.filter(Boolean).join(' ')}` : []
  })
  return [...unmetNeeds(manifest.needs ?? [], host), ...limits]
}

function hookedEvents({ hooks }: Manifest): EventName[] {
  return EVENT_NAMES.filter((name) => hooks[name])
}

function effectsAt({ protocol }: Host, name: EventName) {
  return protocol.capabilities[name]?.effects
}
