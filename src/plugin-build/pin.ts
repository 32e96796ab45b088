import type { RuleId } from '../plugin-check/finding.ts'
import { checkPackage } from '../plugin-check/index.ts'

/** What a build may be found to do, and why. Any other finding is left standing. */
const REASONS: [RuleId, string][] = [
  ['wrong-manifest', 'Each agent has a manifest that names a hook file of its own.'],
  ['interpreter', 'The hooks run under Node.'],
  ['network-tool', 'The code names such a program, as a parser of shell lines must.'],
  ['timeout', "A hook's own timeout, with 5 s for Node to start, is over 10 s."],
]

/** Pins a build, so that `belay plugin check` finds any later change to its hooks. */
export function pinBuild(folder: string): void {
  const findings = checkPackage(folder, { pin: true })
  for (const [rule, why] of REASONS) {
    if (!findings.some((each) => each.rule === rule)) continue
    const reason = `Accepted by belay plugin build, with no review. ${why}`
    checkPackage(folder, { pin: true, accept: [rule], reason })
  }
}
