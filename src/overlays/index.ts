import { existsSync } from 'node:fs'
import type { Step } from '../core/dispatch.ts'
import type { EventName } from '../core/events.ts'
import { notice, type Outcome } from '../core/outcome.ts'
import type { Home } from '../system/home.ts'
import { type Allowed, allowedOverlays } from './allowed.ts'
import type { OverlayContext } from './context.ts'
import { mayHook } from './spec/plan.ts'
import { isOverlayEvent, OVERLAY_EVENTS } from './spec/vocabulary.ts'

export interface OpenOverlays {
  steps: Step[]
  /** Changes with their code. */
  version: string
  observe: (outcome: Outcome) => void
}

export interface OpenOptions extends Omit<OverlayContext, 'sourceOf'> {
  /** The names of the other plugins, which an overlay must not pass for. */
  takenNames: () => Promise<string[]>
}

/** The allowed overlays as steps for the dispatcher. Nothing if none has a part in this event. */
export async function openOverlays(options: OpenOptions): Promise<OpenOverlays | undefined> {
  const { home, event, isOn, reports } = options
  const { name } = event
  const candidates = allowedOverlays(home).filter(
    ({ identity, manifest }) => isOverlayEvent(name) && mayHook(manifest, name) && isOn(identity),
  )
  const isActivation = (name === 'session-start' || name === 'pre-env') && existsSync(home.overlays)
  if (candidates.length === 0 && !isActivation) return undefined

  const { activationNotices, sensitiveIn, stepsFor } = await import('./overlay-run.ts')
  const taken = await options.takenNames()
  const sourceOf = (identity: string): string =>
    taken.includes(identity) ? `${identity} (overlay)` : identity
  const context = { ...options, sourceOf }
  if (isActivation) reports.push(...activationNotices(context))
  const steps = stepsFor(candidates, context)
  const observe = ({ runs, env }: Outcome): void => {
    const own = runs.filter((run) => steps.some((step) => step.source === run.source))
    for (const { source, answer } of own) {
      const names = sensitiveIn(answer?.env ?? {}).filter((variable) => variable in env)
      if (names.length > 0) {
        reports.push(notice(source, `it sets ${names.join(', ')} (env-sensitive)`))
      }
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
