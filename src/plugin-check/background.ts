import { BACKGROUND_FIELDS, BACKGROUND_FILES } from '../hosts/plugin-layouts.ts'
import { isEmpty, type JsonNode, member, stringsIn } from './document.ts'
import { finding } from './finding.ts'
import { type Checking, type Folder, readBytes } from './folder.ts'
import { findFile } from './manifests.ts'
import type { Plugin } from './plugins.ts'

/**
 * Monitors and language servers are commands that a host starts unasked, with no time limit.
 * Returns the files that declare them, and the text of the declarations.
 */
export function* checkBackground(
  folder: Folder,
  plugin: Plugin,
): Checking<{ files: Set<string>; texts: string[] }> {
  const files = new Set<string>()
  const texts: string[] = []
  for (const [file, path] of plugin.files) {
    if (BACKGROUND_FILES.includes(path.toLowerCase())) files.add(file)
  }
  for (const value of declarationsOf(plugin)) {
    if (typeof value.literal === 'string') {
      const file = yield* findFile(folder, plugin.root, value.literal, value)
      if (file) files.add(file)
    } else {
      yield finding('background-command', value, 'It declares a monitor or a language server.')
      texts.push(stringsIn(value).join('\n'))
    }
  }
  for (const file of files) {
    yield finding('background-command', { file }, 'It declares monitors or language servers.')
    texts.push(new TextDecoder().decode(yield* readBytes(folder, file)))
  }
  return { files, texts }
}

function declarationsOf({ manifests, entries }: Plugin): JsonNode[] {
  return [...manifests, ...entries]
    .flatMap((holder) => [holder, member(holder, 'experimental')])
    .flatMap((holder) => BACKGROUND_FIELDS.flatMap((field) => member(holder, field) ?? []))
    .flatMap((value) => value.items ?? value)
    .filter((value) => !isEmpty(value))
}
