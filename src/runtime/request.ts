import type { Environment } from '../core/host.ts'
import { HOSTS } from '../hosts/index.ts'

/** One event on its way in. Nothing in it can choose which code runs. */
export interface Request {
  /** Made by the relay, and kept when it falls back to the one-shot entry. */
  id: string
  host: string
  native: string
  env: Environment
  payload: Uint8Array
}

export const VARIABLES: readonly string[] = [
  ...new Set(['BELAY_OFF', 'BELAY_DEBUG', ...HOSTS.flatMap((host) => host.protocol.variables)]),
]

export function pickVariables(env: Environment): Environment {
  return Object.fromEntries(VARIABLES.map((name) => [name, env[name] || undefined]))
}
