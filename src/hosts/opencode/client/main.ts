// The plugin that runs inside OpenCode. Exporting anything else would keep it from loading.
import type { ClientConfig } from '../../in-process/contract.ts'
import { transportFor } from '../../in-process/transport.ts'
import type { PluginInput } from './api.ts'
import { type Hooks, hooksFor } from './hooks.ts'
import { Link } from './link.ts'

declare const BELAY_WIRING: ClientConfig

export async function Belay(host: PluginInput): Promise<Hooks> {
  return hooksFor(
    new Link(host, transportFor(BELAY_WIRING), process.argv.slice(2)),
    BELAY_WIRING.servers,
  )
}
