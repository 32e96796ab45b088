// The extension that `belay init` gives pi.
import type { ClientConfig } from '../../in-process/contract.ts'
import { transportFor } from '../../in-process/transport.ts'
import type { Pi } from './api.ts'
import { listen } from './listen.ts'

declare const BELAY_WIRING: ClientConfig

export default function belay(pi: Pi): void {
  listen(pi, transportFor(BELAY_WIRING))
}
