import * as v from 'valibot'
import { UserError } from '../core/errors.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'

export const ALL = 'all'
export const EVERYWHERE = '*'

/** The plugins that are off: `EVERYWHERE` or a project's id, to their names or `ALL`. */
const SWITCHES = v.pipe(v.string(), v.parseJson(), v.record(v.string(), v.array(v.string())))
export type Switches = v.InferOutput<typeof SWITCHES>

const read = watched((path): Switches => {
  const result = v.safeParse(SWITCHES, readText(path) ?? '{}')
  if (result.success) return result.output
  throw new UserError(`${path} is damaged. Delete it, then run \`belay off\` again where needed.`)
})

export function loadSwitches(home: Home): Switches {
  return read(home.switches)
}

export function saveSwitches(home: Home, switches: Switches): void {
  const inUse = Object.entries(switches).filter(([, names]) => names.length > 0)
  writeAtomically(home.switches, `${JSON.stringify(Object.fromEntries(inUse), null, 2)}\n`)
}

export function isOff(off: readonly string[], plugin: string): boolean {
  return off.includes(ALL) || off.includes(plugin)
}

export function isOffInSomeProject(home: Home, plugin: string): boolean {
  const { [EVERYWHERE]: _, ...byProject } = loadSwitches(home)
  return Object.values(byProject).some((off) => isOff(off, plugin))
}
