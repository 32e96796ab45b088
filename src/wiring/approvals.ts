// Wires that let a host call Belay's own tools without asking.
import type { Wire } from '../core/wiring.ts'
import { hasEntryFor } from './content.ts'
import { isAmong } from './format.ts'
import { wiringState } from './plan.ts'
import { readSettingsFile } from './settings-file.ts'

/**
 * Those that are Belay's to write and to take back. Where the user has approved a tool themselves,
 * or changed what Belay wrote, the entry stays theirs.
 */
export function ownApprovals(approvals: readonly Wire[], wired: readonly Wire[]): Wire[] {
  return approvals.filter((approval) => {
    if (!hasEntryFor(readSettingsFile(approval.file), approval)) return true
    return isAmong(wired, approval) && wiringState([approval]) === 'wired'
  })
}
