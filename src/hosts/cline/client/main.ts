// The plugin that runs inside Cline.
import type { ClientConfig } from '../../in-process/contract.ts'
import { transportFor } from '../../in-process/transport.ts'
import { pluginFor } from './plugin.ts'

declare const BELAY_WIRING: ClientConfig

export default pluginFor('belay', transportFor(BELAY_WIRING))
