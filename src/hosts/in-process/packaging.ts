import { readFileSync } from 'node:fs'
import { PLUGIN_FOLDER, type PluginPackage } from '../../core/host-packaging.ts'
import type { Json } from '../../core/json.ts'
import { builtFile } from '../../system/package.ts'
import type { PackageConfig } from './packaged.ts'

/** A host's module, and a package.json with the fields by which that host finds it. */
export function moduleFiles(
  { name, version, description, events, hasTools, hasSkills }: PluginPackage,
  host: string,
  fieldsFor: (module: string) => Record<string, Json>,
): Record<string, Json> {
  const module = `${PLUGIN_FOLDER}/hooks/${host}.js`
  const config: PackageConfig = { name, events: Object.fromEntries(events), hasTools, hasSkills }
  const client = readFileSync(builtFile(`${host}-packaged.js`), 'utf8')
  return {
    // It has no scripts, which would make an install from git fail.
    'package.json': { name, version, description, type: 'module', ...fieldsFor(`./${module}`) },
    [module]: `const BELAY_PACKAGE = ${JSON.stringify(config, null, 2)};\n${client}`,
  }
}
