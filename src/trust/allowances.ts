import { messageOf, UserError } from '../core/errors.ts'
import type { Json } from '../core/json.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'
import type { Hashes } from './tree.ts'

/** The user's last yes to one project's hooks or one overlay. */
export interface Allowance {
  digest: string
  hashes: Hashes
  /** What its owner read from the hashed bytes, so that no event has to read them again. */
  summary?: Json
}

/** By `project PATH` or `overlay NAME`. */
export type Allowances = ReadonlyMap<string, Allowance>

type Stored = Omit<Allowance, 'hashes'> & { hashes: [string, string][] }

const read = watched((path): Allowances => {
  try {
    const stored = Object.entries<Stored>(JSON.parse(readText(path) ?? '{}'))
    return new Map(stored.map(([key, each]) => [key, { ...each, hashes: new Map(each.hashes) }]))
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

/** Replaces the subject's one allowance, or with nothing, takes it back. */
export function setAllowance(home: Home, subject: string, allowance: Allowance | undefined): void {
  const all = new Map(loadAllowances(home))
  if (allowance) all.set(subject, allowance)
  else all.delete(subject)
  const stored = [...all].map(([key, each]) => [key, { ...each, hashes: [...each.hashes] }])
  writeAtomically(home.allowances, `${JSON.stringify(Object.fromEntries(stored))}\n`)
}
