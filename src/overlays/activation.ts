import { baseEnvironment } from '../config/installation.ts'
import { notice, type Report } from '../core/outcome.ts'
import { allowedOverlays } from './allowed.ts'
import type { OverlayContext } from './context.ts'
import { installedNames } from './installed.ts'
import { factsOf, supportOn } from './machine.ts'
import { changedNotice, isUnchanged } from './overlay-step.ts'
import { unmetNeeds } from './spec/order.ts'
import { activationReports, planHooks } from './spec/plan.ts'

const WORDS: Record<string, string> = {
  'hook-unsupported': 'never fires on this host',
  'hook-partial': 'fires only sometimes on this host',
  'script-not-run': 'cannot run on this machine',
}

/** What the user is told of their overlays when a session starts. */
export function activationNotices({
  home,
  capabilities,
  config,
  isOn,
  sourceOf,
}: OverlayContext): Report[] {
  const allowed = allowedOverlays(home)
  const path = baseEnvironment(home).PATH ?? ''
  return installedNames(home).flatMap((identity) => {
    const say = (detail: string): Report => notice(sourceOf(identity), detail)
    if (!isOn(identity)) return []
    const overlay = allowed.find((each) => each.identity === identity)
    if (!overlay) {
      return say(`this overlay is off until you run \`belay allow ${identity}\` (hook-not-allowed)`)
    }
    if (!isUnchanged(home, overlay)) return say(changedNotice(identity))

    const plan = planHooks(overlay.manifest, factsOf(overlay.allowance.hashes, path, config))
    const reports = activationReports(plan, true, identity, supportOn(capabilities))
    const { missing } = unmetNeeds(overlay, allowed)
    return [
      ...reports.map(([id, subject]) => say(`${subject} ${WORDS[id]} (${id})`)),
      ...missing.map((name) =>
        say(`it requires the overlay ${name}, which is not installed or not allowed`),
      ),
    ]
  })
}
