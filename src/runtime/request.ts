import type { Environment } from '../core/host.ts'

/** One event on its way in. Nothing in it can choose which code runs. */
export interface Request {
  /** Made by the relay, and kept when it falls back to the one-shot entry. */
  id: string
  host: string
  native: string
  /** The agent's whole environment. It holds secrets, so it is never stored, logged or passed on. */
  env: Environment
  payload: Uint8Array
}

/** An empty variable counts as unset. Windows ignores the case of a name, so there it is upper. */
export function normalizeEnvironment(env: Environment, platform = process.platform): Environment {
  const variables = Object.entries(env).map(([name, value]) => [
    platform === 'win32' ? name.toUpperCase() : name,
    value || undefined,
  ])
  return Object.fromEntries(variables)
}
