import type { RuleId } from '../plugin-check/finding.ts'
import { checkPackage } from '../plugin-check/index.ts'

/** The rules that no plugin can keep if it runs under Node on several hosts. */
const BY_DESIGN: RuleId[] = [
  'default-hook-file',
  'wrong-manifest',
  'extra-field',
  'timeout',
  'command',
  'network-tool',
  'interpreter',
]
const REASON = 'Written by belay plugin build. The code to review is plugin/hooks/plugin.cjs.'

/** Pins a build, so that `belay plugin check` finds any later change to its hooks. */
export function pinBuild(folder: string): void {
  const findings = checkPackage(folder, { pin: true })
  const accept = BY_DESIGN.filter((rule) => findings.some((each) => each.rule === rule))
  checkPackage(folder, { pin: true, accept, reason: REASON })
}
