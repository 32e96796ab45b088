import { messageOf, UserError } from '../core/errors.ts'
import type { Json } from '../core/json.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'
import type { Hashes } from './tree.ts'

/** The version of a project's hooks, or of an overlay, that the user last allowed. */
export interface Allowance {
  digest: string
  hashes: Hashes
  /** Data parsed from the allowed files, such as a manifest, so that no event parses it again. */
  summary?: Json
}

/** By `project PATH` or `overlay NAME`. */
export type Allowances = ReadonlyMap<string, Allowance>

type Stored = Omit<Allowance, 'hashes'> & { hashes: [string, string][] }

const read = watched((path): Allowances => {
  try {
    const stored = Object.entries<Stored>(JSON.parse(readText(path) ?? '{}'))
    return new Map(stored.map(([name, each]) => [name, { ...each, hashes: new Map(each.hashes) }]))
  } catch (error) {
    throw new UserError(
      `${path} is damaged (${messageOf(error)}). Delete it, and run \`belay allow\` again.`,
    )
  }
})

/** The same map for as long as nothing has changed. */
export function loadAllowances(home: Home): Allowances {
  return read(home.allowances)
}

/** Replaces the allowance under `key`. `undefined` revokes it. */
export function setAllowance(home: Home, key: string, allowance: Allowance | undefined): void {
  const all = new Map(loadAllowances(home))
  if (allowance) all.set(key, allowance)
  else all.delete(key)
  const stored = [...all].map(([name, each]) => [name, { ...each, hashes: [...each.hashes] }])
  writeAtomically(home.allowances, `${JSON.stringify(Object.fromEntries(stored))}\n`)
}
