import { type Capabilities, nativeNames } from '../core/host.ts'
import type { Json } from '../core/json.ts'
import type { Wire } from '../core/wiring.ts'

/** Wires for the layout that several hosts share: `hooks`, an event, a group, its handlers. */
export function groupedHooks(
  file: string,
  capabilities: Capabilities,
  handler: (native: string) => Record<string, Json>,
): Wire[] {
  return nativeNames(capabilities).map((native) => ({
    kind: 'json-item',
    file,
    path: ['hooks', native],
    value: { hooks: [{ type: 'command', ...handler(native) }] },
  }))
}
