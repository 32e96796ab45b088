import { posix } from 'node:path'
import { MARKETPLACE_PATHS, ROOT_EXTENSION } from '../hosts/plugin-layouts.ts'
import { hooksIn, type JsonNode, stringOf } from './document.ts'
import type { Folder } from './folder.ts'
import type { Plugin } from './plugins.ts'

/**
 * Gemini CLI's hook file, if no other host would load it: the folder is a marketplace that sends
 * the others to its subfolders. `named` has the hook files that its manifests name.
 */
export function extensionHookFile(
  folder: Folder,
  { root, manifests, entries }: Plugin,
  named: ReadonlySet<string>,
): string | undefined {
  const at = (path: string): string => posix.join(root, path)
  const isOwn = ({ file }: JsonNode): boolean => file === at(ROOT_EXTENSION.manifest)
  const looksElsewhere = (manifest: JsonNode): boolean =>
    manifest.file === at(ROOT_EXTENSION.forkManifest) && stringOf(hooksIn(manifest)) !== undefined

  const file = at(ROOT_EXTENSION.hookFile)
  const isMarketplace = MARKETPLACE_PATHS.some((path) => folder.files.has(at(path)))
  const isLoadedByOthers =
    entries.length > 0 ||
    named.has(file) ||
    !manifests.every((manifest) => isOwn(manifest) || looksElsewhere(manifest))
  return isMarketplace && manifests.some(isOwn) && !isLoadedByOthers ? file : undefined
}
