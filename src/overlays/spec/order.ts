import type { Manifest } from './manifest.ts'

interface Named {
  identity: string
  manifest: Manifest
}

/** By priority, then name, then identity. What an overlay requires has no bearing on it. */
export function inOrder<Overlay extends Named>(overlays: readonly Overlay[]): Overlay[] {
  const compare = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b))
  return overlays.toSorted(
    (a, b) =>
      a.manifest.priority - b.manifest.priority ||
      compare(a.manifest.name ?? a.identity, b.manifest.name ?? b.identity) ||
      compare(a.identity, b.identity),
  )
}

/** An overlay's missing dependencies, direct or not, or the dependency cycle that it is part of. */
export function unmetNeeds(
  start: Named,
  overlays: readonly Named[],
): { missing: string[]; cycle?: string[] } {
  const known = new Map([...overlays, start].map((each) => [each.identity, each]))
  const missing = new Set<string>()
  const done = new Set<string>()
  const follow = (identity: string, chain: string[]): string[] | undefined => {
    if (chain.includes(identity)) return [...chain, identity]
    if (done.has(identity)) return undefined
    done.add(identity)
    if (!known.has(identity)) missing.add(identity)
    for (const next of known.get(identity)?.manifest.requires ?? []) {
      const cycle = follow(next, [...chain, identity])
      if (cycle) return cycle
    }
    return undefined
  }
  const cycle = follow(start.identity, [])
  return { missing: [...missing], cycle }
}
