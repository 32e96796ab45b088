import { posix } from 'node:path'
import { MANIFEST_PATHS, MARKETPLACE_PATHS } from '../hosts/plugin-layouts.ts'
import { hooksIn, type JsonNode, readDocument } from './document.ts'
import { finding } from './finding.ts'
import { type Checking, type Folder, locate } from './folder.ts'
import { checkMarketplace } from './marketplace.ts'

export interface Plugin {
  root: string
  /** Those that parse, in the order of `MANIFEST_PATHS`. */
  manifests: JsonNode[]
  /** The marketplace entries that offer it. */
  entries: JsonNode[]
  /** Everything under its root, with the path from there. */
  files: Map<string, string>
}

/** Every folder that has a manifest, or that a marketplace offers. */
export function* findPlugins(folder: Folder): Checking<Plugin[]> {
  const plugins = new Map<string, Plugin>()
  function pluginAt(root: string): Plugin {
    const plugin = plugins.get(root) ?? { root, manifests: [], entries: [], files: new Map() }
    plugins.set(root, plugin)
    return plugin
  }

  for (const { file, root } of filesAt(folder, MANIFEST_PATHS)) {
    const { manifests } = pluginAt(root)
    const manifest = yield* readDocument(folder, file)
    if (manifest) manifests.push(manifest)
  }

  const marketplaces = filesAt(folder, MARKETPLACE_PATHS)
  for (const { file, root } of marketplaces) {
    const marketplace = yield* readDocument(folder, file)
    if (!marketplace) continue
    for (const offer of yield* checkMarketplace(folder, root, marketplace)) {
      pluginAt(offer.root).entries.push(offer.entry)
    }
  }

  if (plugins.size === 0 && marketplaces.length === 0) {
    yield finding('no-manifest', { file: '.' }, 'No plugin or marketplace manifest is in it.')
    pluginAt('.')
  }

  for (const file of folder.files.keys()) {
    for (let root = file; root !== '.'; ) {
      root = posix.dirname(root)
      plugins.get(root)?.files.set(file, root === '.' ? file : file.slice(root.length + 1))
    }
  }
  return [...plugins.values()]
}

/** The `hooks` field of each manifest that declares any. */
export function hookFields({ manifests }: Plugin): JsonNode[] {
  return manifests.flatMap((manifest) => hooksIn(manifest) ?? [])
}

function filesAt(folder: Folder, paths: readonly string[]): { file: string; root: string }[] {
  const found = [...folder.files.keys()].flatMap((file) => {
    const place = locate(file, paths)
    return place ? { file, ...place } : []
  })
  return found.sort((one, other) => one.rank - other.rank)
}
