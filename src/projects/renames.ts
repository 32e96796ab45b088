import type { Home } from '../system/home.ts'
import { loadRegistry } from './registry.ts'

/** Where the checkout at `path` was before it was moved, unless another has taken that place. */
export function formerPathsOf(home: Home, path: string): string[] {
  const { byPath } = loadRegistry(home)
  const fingerprint = byPath.get(path)?.fingerprint
  if (!fingerprint) return []
  const places = [...byPath.values()].filter((each) => each.fingerprint === fingerprint)
  return places.map((each) => each.path).filter((each) => each !== path)
}
