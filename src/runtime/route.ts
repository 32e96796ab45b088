import { loadInstallation } from '../config/installation.ts'
import { eventNameOf, type Host } from '../core/host.ts'
import type { Fields } from '../core/json.ts'
import { GUESTS, HOSTS, hostById } from '../hosts/index.ts'
import type { Home } from '../system/home.ts'
import { parsePayload } from './payload.ts'
import type { Request } from './request.ts'

export interface Routed {
  request: Request
  /** Left out if it cannot be parsed. */
  payload?: Fields
}

// Guests come first, because they imitate the most.
const SENDERS: readonly Host[] = [...GUESTS, ...HOSTS]

/**
 * Some hosts also run the hook files of others. This readdresses a request to the host that really
 * sent it, or gives nothing if the same event reaches Belay through a better entry.
 */
export function route(home: Home, request: Request): Routed | undefined {
  const payload = parsed(request)
  if (!payload || !hostById(request.host).protocol.hooksRunByOthers) return { request, payload }
  for (const sender of SENDERS) {
    const native = sender.protocol.recognise?.(payload, request.env)
    if (!native) continue
    if (sender.id === request.host) break
    const entry = bestEntry(home, sender) ?? request.host
    if (entry !== request.host || !eventNameOf(sender, native)) return undefined
    return { request: { ...request, host: sender.id, native }, payload }
  }
  return { request, payload }
}

/** The id of the wired host whose entries answer this sender. */
function bestEntry(home: Home, sender: Host): string | undefined {
  const wires = loadInstallation(home)?.wires
  return (sender.protocol.guestOf ?? [sender.id]).find((id) => wires?.[id]?.length)
}

function parsed({ payload }: Request): Fields | undefined {
  try {
    return parsePayload(payload)
  } catch {
    // The host whose entry was run reports it.
    return undefined
  }
}
