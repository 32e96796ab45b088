import { isOff } from '../../config/switches.ts'
import type { Capabilities } from '../../core/host.ts'
import { type OpenOverlays, openOverlays } from '../../overlays/index.ts'
import type { Home } from '../../system/home.ts'
import type { EventRun } from '../event-run.ts'
import type { VersionedSource } from './once.ts'

export function overlaySource(
  home: Home,
  run: EventRun,
  capabilities: Capabilities,
  takenNames: () => Promise<string[]>,
): VersionedSource {
  const { config, off } = run.invocation
  let overlays: OpenOverlays | undefined
  return {
    version: () => overlays?.version ?? '',

    async open() {
      const isOn = (name: string): boolean => !isOff(off, name)
      const { reports } = run
      overlays = await openOverlays({
        home,
        capabilities,
        event: run.invocation.event,
        config,
        reports,
        isOn,
        takenNames,
      })
      return overlays?.steps ?? []
    },

    observe: async (outcome) => overlays?.observe(outcome),
  }
}
