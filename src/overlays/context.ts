import type { Config } from '../config/index.ts'
import type { HookEvent } from '../core/events.ts'
import type { Capabilities } from '../core/host.ts'
import type { Report } from '../core/outcome.ts'
import type { Home } from '../system/home.ts'

/** What the overlays need to know of one event. */
export interface OverlayContext {
  home: Home
  capabilities: Capabilities
  event: HookEvent
  config: Config
  isOn: (identity: string) => boolean
  /** The name that an overlay goes by among the plugins. */
  sourceOf: (identity: string) => string
  reports: Report[]
}
