import { existsSync } from 'node:fs'
import type { Config } from '../config/index.ts'
import type { Visit } from '../core/dispatch.ts'
import type { EventName, HookEvent } from '../core/events.ts'
import type { HostProtocol } from '../core/host.ts'
import { notice, type Outcome, type Report } from '../core/outcome.ts'
import type { Home } from '../system/home.ts'
import { type Allowed, allowedOverlays } from './allowed.ts'
import { mayHook } from './spec/plan.ts'
import { isOverlayEvent, OVERLAY_EVENTS } from './spec/vocabulary.ts'

export interface Occasion {
  home: Home
  host: { protocol: Pick<HostProtocol, 'capabilities'> }
  event: HookEvent
  config: Config
  isOff: (identity: string) => boolean
  /** The name that an overlay goes by among the plugins. */
  sourceOf: (identity: string) => string
  reports: Report[]
}

/** The allowed overlays as plugins of the one dispatcher. Nothing if none has a part in this event. */
export async function visitOverlays(occasion: Occasion): Promise<Visit | undefined> {
  const { home, event, isOff, reports } = occasion
  const { name } = event
  const candidates = allowedOverlays(home).filter(
    ({ identity, manifest }) => isOverlayEvent(name) && mayHook(manifest, name) && !isOff(identity),
  )
  const isActivation = (name === 'session-start' || name === 'pre-env') && existsSync(home.overlays)
  if (candidates.length === 0 && !isActivation) return undefined

  const { activationNotices, sensitiveIn, stepsFor } = await import('./overlay-run.ts')
  if (isActivation) reports.push(...activationNotices(occasion))
  const steps = stepsFor(candidates, occasion)
  const observe = ({ runs, env }: Outcome): void => {
    for (const { source, answer } of runs.filter((run) =>
      steps.some((step) => step.source === run.source),
    )) {
      const names = sensitiveIn(answer?.env ?? {}).filter((variable) => variable in env)
      if (names.length > 0)
        reports.push(notice(source, `it sets ${names.join(', ')} (env-sensitive)`))
    }
  }
  const version = `${steps.length} ${candidates.map(({ allowance }) => allowance.digest).join()}`
  return { steps, version, observe }
}

/** For each event that an allowed overlay guards, the name of one such overlay. */
export function overlayGuards(home: Home): [EventName, string][] {
  return readableOverlays(home).flatMap(({ identity, manifest }) =>
    OVERLAY_EVENTS.filter(
      (event) => (manifest.hooks[event] || undefined)?.on_failure === 'refuse',
    ).map((event): [EventName, string] => [event, identity]),
  )
}

function readableOverlays(home: Home): Allowed[] {
  try {
    return allowedOverlays(home)
  } catch {
    // Every event reports a damaged file of allowances, and the user's own hooks go on.
    return []
  }
}
