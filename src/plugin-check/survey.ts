import {
  COMMON_FORMAT,
  DEFAULT_HOOK_FILES,
  HOOKS_FOLDERS,
  ROOT_EXTENSION,
} from '../hosts/plugin-layouts.ts'
import { sha256 } from '../trust/tree.ts'
import { checkBackground } from './background.ts'
import { scriptOf } from './command.ts'
import {
  hooksIn,
  type JsonNode,
  member,
  oneOrMany,
  readDocument,
  stringOf,
  stringsIn,
} from './document.ts'
import { extensionHookFile } from './extension.ts'
import { finding, type SourceLocation } from './finding.ts'
import { type Checking, type Folder, readBytes, resolveInside } from './folder.ts'
import { checkFrontMatter } from './front-matter.ts'
import { checkEvents, checkHookFile, type DeclaredHooks } from './handlers.ts'
import { checkPaths, checkVersions, findDeclared, findFile } from './manifests.ts'
import { filesMentioned } from './mentions.ts'
import { findPlugins, hookFields, type Plugin } from './plugins.ts'
import { checkPrograms } from './programs.ts'

/** The part of a plugin that is compared with its pins. */
export interface Surface {
  root: string
  /** Where manifests declare hooks. */
  declarations: SourceLocation[]
  triggers: DeclaredHooks['triggers']
  hashes: Map<string, string>
}

/** Applies the rules that hold whatever is pinned. It is deliberately not given the pins. */
export function* survey(folder: Folder): Checking<Surface[]> {
  const surfaces: Surface[] = []
  for (const plugin of yield* findPlugins(folder)) {
    yield* checkVersions(plugin)
    yield* checkPaths(plugin)
    yield* checkModes(folder, plugin)
    surfaces.push(yield* surveyHooks(folder, plugin))
  }
  return surfaces
}

function* checkModes(folder: Folder, plugin: Plugin): Checking {
  for (const file of plugin.files.keys()) {
    if (folder.files.get(file)?.isExecutable) {
      yield finding('executable', { file }, 'It has an executable bit.')
    }
  }
}

function* surveyHooks(folder: Folder, plugin: Plugin): Checking<Surface> {
  const { named, inline } = yield* findDeclared(folder, plugin)
  const extensionFile = extensionHookFile(folder, plugin, named)
  const defaults = yield* findDefaults(plugin, extensionFile)
  const loaded = new Set([...named, ...offeredHookFiles(plugin), ...defaults])
  const declared: DeclaredHooks = { triggers: [], scripts: [] }
  for (const hooks of inline) yield* checkEvents(member(hooks, 'hooks') ?? hooks, declared)
  const documents: JsonNode[] = []
  for (const file of loaded) {
    const document = yield* readDocument(folder, file)
    if (!document) continue
    yield* checkHookFile(
      document,
      declared,
      file === extensionFile ? ROOT_EXTENSION.format : COMMON_FORMAT,
    )
    documents.push(document)
  }

  const background = yield* checkBackground(folder, plugin)
  const hooks = [
    ...inline,
    ...[...documents, ...plugin.entries].flatMap((each) => hooksIn(each) ?? []),
  ]
  const otherCommands = [
    ...hooks.flatMap(stringsIn).filter((text) => !scriptOf(text)),
    ...background.texts,
    ...(yield* checkFrontMatter(folder, plugin)),
  ]
  const mentioned = otherCommands.flatMap((text) => filesMentioned(plugin, text))

  const hookFiles = new Set([...loaded, ...background.files, ...mentioned])
  for (const [file, path] of plugin.files) {
    if (HOOKS_FOLDERS.some((name) => path.toLowerCase().startsWith(`${name}/`))) hookFiles.add(file)
  }
  for (const { path, location } of declared.scripts) {
    const file = yield* findFile(folder, plugin.root, path, location)
    if (file) hookFiles.add(file)
  }

  const hashes = new Map<string, string>()
  for (const file of hookFiles) {
    const bytes = yield* readBytes(folder, file)
    if (!bytes) continue
    hashes.set(file, sha256(bytes))
    yield* checkPrograms({ file }, new TextDecoder().decode(bytes))
  }
  return {
    root: plugin.root,
    declarations: hookFields(plugin),
    triggers: declared.triggers,
    hashes,
  }
}

/** The hook files that marketplace entries name. */
function offeredHookFiles(plugin: Plugin): string[] {
  const values = plugin.entries.flatMap((entry) => oneOrMany(hooksIn(entry)))
  const files = values.flatMap((value) => resolveInside(plugin.root, stringOf(value) ?? '') ?? [])
  return files.filter((file) => plugin.files.has(file))
}

function* findDefaults(plugin: Plugin, extensionFile?: string): Checking<string[]> {
  const defaults: string[] = []
  for (const [file, path] of plugin.files) {
    const hosts = DEFAULT_HOOK_FILES.get(path.toLowerCase())
    if (!hosts) continue
    defaults.push(file)
    if (file === extensionFile) continue
    yield finding('default-hook-file', { file }, `This path is loaded unasked by ${hosts}.`)
  }
  return defaults
}
