import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { HOOK_SCRIPT, MCP_SCRIPT, PLUGIN_FOLDER } from '../core/host-packaging.ts'
import { manifestOf } from '../core/manifest.ts'
import { PACKAGED } from '../hosts/packaged.ts'
import { tryStat } from '../system/files.ts'
import { builtFile } from '../system/package.ts'
import { compile } from './compile.ts'
import { eventsFor, limitsOf } from './events.ts'
import { type Files, placedIn, readFolder } from './output.ts'
import { jsonText, writeRepository } from './repository.ts'
import { findMissingServices } from './services.ts'
import type { Built } from './standalone/hook.ts'

/** What every marketplace accepts. */
const PACKAGE_NAME = /^[a-z][a-z\d]*(?:-[a-z\d]+)*$/

export interface BuildOptions {
  out: string
  release?: string
  description?: string
  author?: string
  skills?: string
}

export interface Build {
  name: string
  version: string
  /** What each host cannot do for this plugin, by the host's title. */
  limits: Map<string, string[]>
}

/** Writes a repository that each packaged host installs with its own command. */
export async function buildPlugin(file: string, options: BuildOptions): Promise<Build> {
  if (!tryStat(file)?.isFile()) throw new UserError(`${file} is no file. Name the plugin's source.`)
  const { code, plugin } = await compile(realpathSync(file))
  const { name, variables = [], tools = {} } = plugin
  if (!PACKAGE_NAME.test(name)) {
    throw new UserError(`Marketplaces refuse the name "${name}". Use one like "release-notes".`)
  }
  const missing = findMissingServices(plugin, code)
  if (missing.length > 0) {
    throw new UserError(
      `${name} uses context.${missing.join(' and context.')}, which a built plugin cannot carry. ` +
        'Keep its data in context.state, or share it as a hook file for people who have Belay.',
    )
  }

  const hasTools = Object.keys(tools).length > 0
  const manifest = { ...manifestOf(plugin), hasTools }
  const skills = readSkills(file, options)
  const { release = '0.1.0', description = `The ${name} plugin.`, author = name } = options
  const version = writeRepository(options.out, {
    name,
    release,
    hosts: PACKAGED,
    introduction: 'It needs Node 20.12 or later on the `PATH`.',
    sharedFiles: (version) =>
      new Map([
        ...placedIn(PLUGIN_FOLDER, codeFiles(manifest, code, version)),
        // Some hosts install the root and some the plugin's folder, and Codex follows no link.
        ...placedIn('skills', skills),
        ...placedIn(`${PLUGIN_FOLDER}/skills`, skills),
      ]),
    packageFor: (host) => ({
      description,
      author,
      variables,
      hasTools,
      hasSkills: skills.size > 0,
      events: eventsFor(manifest, host),
      hookCommand: (root, native) => `node "${root}/${HOOK_SCRIPT}" ${host.id} ${native}`,
      server: (root) => ({ command: 'node', args: [`${root}/${MCP_SCRIPT}`] }),
    }),
  })
  const limits: Build['limits'] = new Map()
  for (const { host, packaging } of PACKAGED) {
    const ofSkills = skills.size > 0 && packaging.lacksSkills ? ['cannot load its skills'] : []
    limits.set(host.title, [...ofSkills, ...limitsOf(manifest, host)])
  }
  return { name, version, limits }
}

function codeFiles(manifest: Built['manifest'], code: string, version: string): Files {
  const files = placedIn('hooks', readFolder(builtFile('standalone')))
  files.set('hooks/plugin.cjs', code)
  files.set(HOOK_SCRIPT, `const MANIFEST = ${jsonText(manifest)};${files.get(HOOK_SCRIPT)}`)
  const serve = `require('./server.cjs').serve(() => require('./plugin.cjs').default, '${version}')\n`
  if (manifest.hasTools) files.set(MCP_SCRIPT, serve)
  else files.delete('hooks/server.cjs')
  return files
}

function readSkills(file: string, { skills }: BuildOptions): Files {
  const folder = skills ?? join(dirname(file), 'skills')
  if (skills === undefined && !tryStat(folder)) return new Map()
  const files: Files = tryStat(folder)?.isDirectory() ? readFolder(folder) : new Map()
  if ([...files.keys()].some((path) => /^[^/]+\/SKILL\.md$/.test(path))) return files
  throw new UserError(`${folder} holds no skill. Each is a folder in it, with a SKILL.md.`)
}
