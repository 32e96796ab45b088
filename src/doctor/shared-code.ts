import { existsSync } from 'node:fs'
import type { Problem } from '../core/health.ts'
import { describeReport } from '../core/outcome.ts'
import { installedAt, overlayAllowanceKey } from '../overlays/allowed.ts'
import { installedNames } from '../overlays/installed.ts'
import type { FilePlugin } from '../runtime/hook-files/plugins.ts'
import { withRuntime } from '../runtime/runtime.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { loadAllowances } from '../trust/allowances.ts'
import { projectAllowanceKey, projectHooksOf } from '../trust/project.ts'
import { holdsExactly } from '../trust/tree.ts'
import { problemIn } from './problem.ts'

/** A project's hooks or an overlay. */
export interface SharedCode {
  /** Absent for the project's hooks. */
  overlay?: string
  status: 'allowed' | 'changed' | 'not allowed'
}

/** Loads the allowed copy as a session's start does, and finds what a session would be told. */
export async function examineProjectHooks(
  home: Home,
  place: Place,
): Promise<{ plugins: FilePlugin[]; problems: Problem[] }> {
  const { plugins, problems } = await withRuntime(home, ({ projectHooks }) =>
    projectHooks.at(place, { announces: true }).load(),
  )
  const remedy = 'Mend it in .belay/hooks, then run `belay allow`.'
  return {
    plugins,
    problems: problems.map((report) => problemIn(describeReport(report, 'session-start'), remedy)),
  }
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
