import { hooksIn, type JsonNode, member, stringOf } from './document.ts'
import { finding, quoted } from './finding.ts'
import { type Checking, type Folder, resolveInside } from './folder.ts'

interface MarketplaceEntry {
  root: string
  entry: JsonNode
}

/** Returns the entries whose plugin lies in the checked folder. Remote ones are not fetched. */
export function* checkMarketplace(
  folder: Folder,
  root: string,
  marketplace: JsonNode,
): Checking<MarketplaceEntry[]> {
  const listing = member(marketplace, 'plugins')
  if (!listing?.items) {
    yield finding('malformed', listing ?? marketplace, '"plugins" must be a list.')
  }
  const entries = listing?.items ?? []
  for (const holder of [marketplace, ...entries]) {
    const hooks = hooksIn(holder)
    if (hooks) yield finding('marketplace-hooks', hooks, 'The marketplace declares hooks.')
  }

  const prefix = member(member(marketplace, 'metadata'), 'pluginRoot')
  const base = prefix ? yield* findFolder(folder, [root], prefix) : root
  const offers: MarketplaceEntry[] = []
  for (const entry of entries) {
    const source = member(entry, 'source')
    if (!source) {
      yield finding('malformed', entry, 'An entry must be an object with a "source".')
    } else if (!isRemote(source)) {
      const found = yield* findFolder(
        folder,
        [base ?? root, root],
        member(source, 'path') ?? source,
      )
      if (found) offers.push({ root: found, entry })
    }
  }
  return offers
}

function isRemote(source: JsonNode): boolean {
  if (source.members) return (stringOf(member(source, 'source')) ?? 'local') !== 'local'
  return /^(https?:\/\/|git@)/.test(stringOf(source) ?? '')
}

function* findFolder(
  folder: Folder,
  bases: string[],
  value: JsonNode,
): Checking<string | undefined> {
  const path = stringOf(value)
  if (path === undefined) {
    yield finding('malformed', value, "A plugin's place must be given as a path.")
    return undefined
  }
  const candidates = bases.flatMap((base) => resolveInside(base, path) ?? [])
  const found = candidates.find((candidate) => folder.folders.has(candidate))
  if (candidates.length === 0) {
    yield finding('path-escape', value, `${quoted(path)} leaves the marketplace.`)
  } else if (!found) {
    yield finding('missing-file', value, `There is no folder ${quoted(path)}.`)
  }
  return found
}
