import { basename } from 'node:path'
import { CORE_TABLES } from '../../config/index.ts'
import type { Manifest } from '../../core/manifest.ts'
import { notice, type Report } from '../../core/outcome.ts'
import { BUILTINS } from '../../plugins/index.ts'
import type { HookFile } from './catalog.ts'

export const PROJECT_PREFIX = 'project:'

export type FilePlugin = HookFile & { manifest: Manifest }

/** The plugins of one folder of hook files, each under a name of its own. */
export interface FilePlugins {
  plugins: FilePlugin[]
  problems: Report[]
}

/** The user's folder of hook files, or a repository's. */
export interface HookFolder {
  load(): Promise<FilePlugins>
  /** False if it is certain, without loading, that no plugin has an `observe`. */
  mayObserve(): boolean
}

/** A repository's plugins get a prefix, so that none can take the name or the state of the user's. */
export function namePlugins(files: readonly HookFile[], prefix = ''): FilePlugins {
  const named: FilePlugins = { plugins: [], problems: [] }
  const taken = new Set(['belay', 'all', ...BUILTINS.map(({ name }) => name)])
  // Your own rules may share the name of those in config.toml, unless they want its table too.
  if (!files.some(({ manifest }) => manifest?.name === 'rules' && manifest.hasSettings)) {
    taken.delete('rules')
  }
  const toolNames = new Set(BUILTINS.flatMap(({ tools = {} }) => Object.keys(tools)))
  for (const file of files) {
    const { manifest, problem, path } = file
    const fileName = basename(path)
    if (problem) named.problems.push(notice(prefix + fileName, `it did not load: ${problem}`))
    if (!manifest) continue
    const isTableTaken = manifest.hasSettings && Object.hasOwn(CORE_TABLES, manifest.name)
    // Dropping it would drop its guards, and sharing a name would let it speak as another.
    const suffix = ` (${fileName.replace(/[^\p{L}\p{N}._-]/gu, '_')})`
    const name = prefix + manifest.name + (taken.has(manifest.name) || isTableTaken ? suffix : '')
    taken.add(manifest.name)
    for (const { name: tool } of file.tools ?? []) {
      const problem = `its tool ${tool} is left out, because another plugin has one of that name`
      if (toolNames.has(tool)) named.problems.push(notice(name, problem))
      toolNames.add(tool)
    }
    named.plugins.push({
      ...file,
      key: `${file.key} ${name}`,
      name,
      manifest: { ...manifest, name },
    })
  }
  return named
}

/** The tables of `config.toml` that the built-ins and these plugins read. */
export function tableNames(plugins: readonly FilePlugin[]): string[] {
  const withSettings = plugins.filter(({ manifest }) => manifest.hasSettings)
  return [...BUILTINS, ...withSettings.map(({ manifest }) => manifest)].map(({ name }) => name)
}
