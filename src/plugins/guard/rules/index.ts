import type { Rule } from '../rule.ts'
import { DATABASE } from './database.ts'
import { FILES } from './files.ts'
import { GIT } from './git.ts'
import { HTTP } from './http.ts'
import { INFRA } from './infra.ts'
import { REMOTE } from './remote.ts'
import { REMOTE_FILES } from './remote-files.ts'
import { SECRETS } from './secrets.ts'
import { SELF } from './self.ts'
import { STORES } from './stores.ts'
import { SYSTEM } from './system.ts'

/** The first that finds a loss gives the reason. */
export const RULES: readonly Rule[] = [
  SELF,
  GIT,
  REMOTE,
  FILES,
  REMOTE_FILES,
  DATABASE,
  INFRA,
  HTTP,
  STORES,
  SYSTEM,
  SECRETS,
].flat()

/** The names by which `belay off` knows a rule: its family's and its own. */
export function switchesOf({ id }: Rule): string[] {
  return [`guard.${id.split('.')[0]}`, `guard.${id}`]
}
