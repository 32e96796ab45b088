import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { type Allowance, type Allowances, loadAllowances } from '../trust/allowances.ts'
import type { Manifest } from './spec/manifest.ts'
import { inOrder } from './spec/order.ts'

const PREFIX = 'overlay '

/** An overlay as it was when the user last allowed it. */
export interface Allowed {
  identity: string
  manifest: Manifest
  allowance: Allowance
}

export const overlayAllowanceKey = (identity: string): string => PREFIX + identity
export const installedAt = (home: Home, identity: string): string => join(home.overlays, identity)
export const stateAt = (home: Home, identity: string): string =>
  join(home.overlays, '.state', identity)

const ordered = new WeakMap<Allowances, Allowed[]>()

/** In the order they run. */
export function allowedOverlays(home: Home): Allowed[] {
  const allowances = loadAllowances(home)
  const known = ordered.get(allowances)
  if (known) return known
  const overlays = [...allowances]
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, allowance]) => ({
      identity: key.slice(PREFIX.length),
      manifest: allowance.summary as Manifest,
      allowance,
    }))
  ordered.set(allowances, inOrder(overlays))
  return allowedOverlays(home)
}
