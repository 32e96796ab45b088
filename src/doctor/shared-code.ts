import { existsSync } from 'node:fs'
import { installedAt, overlayAllowanceKey } from '../overlays/allowed.ts'
import { installedNames } from '../overlays/installed.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { loadAllowances } from '../trust/allowances.ts'
import { projectAllowanceKey, projectHooksOf } from '../trust/project.ts'
import { holdsExactly } from '../trust/tree.ts'

/** A project's hooks or an overlay. Leaving one off is the user's choice, and not a fault. */
export interface SharedCode {
  /** Absent for the project's hooks. */
  overlay?: string
  status: 'allowed' | 'changed' | 'not allowed'
}

export function sharedCodeAt(home: Home, place: Place): SharedCode[] {
  const allowances = loadAllowances(home)

  function statusOf(subject: string, folder: string): SharedCode['status'] {
    const allowance = allowances.get(subject)
    if (!allowance) return 'not allowed'
    return holdsExactly(folder, allowance.hashes) ? 'allowed' : 'changed'
  }

  const overlays = installedNames(home).map((overlay) => ({
    overlay,
    status: statusOf(overlayAllowanceKey(overlay), installedAt(home, overlay)),
  }))
  const folder = projectHooksOf(home, place)
  if (!folder || !existsSync(folder)) return overlays
  return [{ status: statusOf(projectAllowanceKey(home, place), folder) }, ...overlays]
}
