import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { UserError } from '../core/errors.ts'
import { HOOK_SCRIPT, MCP_SCRIPT, PLUGIN_FOLDER } from '../core/host-packaging.ts'
import { manifestOf } from '../core/manifest.ts'
import { tryStat } from '../system/files.ts'
import { builtFile } from '../system/package.ts'
import { compile } from './compile.ts'
import { eventsFor, limitsOf } from './events.ts'
import { PACKAGED } from './hosts.ts'
import { type Files, writeOutput } from './output.ts'
import { pinBuild } from './pin.ts'
import { findMissingServices } from './services.ts'
import type { Built } from './standalone/hook.ts'

/** What every marketplace accepts. */
const PACKAGE_NAME = /^[a-z][a-z\d]*(?:-[a-z\d]+)*$/
const RELEASE = /^\d+\.\d+\.\d+(?:-[\dA-Za-z.-]+)?$/
const CODE_FOLDER = `${PLUGIN_FOLDER}/hooks`
const LOAD = "() => require('./plugin.cjs').default"

export interface BuildOptions {
  out: string
  release: string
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
  if (!RELEASE.test(options.release)) throw new UserError('--release must be like 1.2.0.')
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

  const manifest = { ...manifestOf(plugin), hasTools: Object.keys(tools).length > 0 }
  const skills = readSkills(file, options)
  const { description = `The ${name} plugin.`, author = name } = options
  const { hasTools } = manifest
  const facts = { name, description, author, variables, hasTools, hasSkills: skills.size > 0 }

  function filesAt(version: string): Files {
    const files = codeFiles(manifest, code, version)
    for (const [path, content] of skills) {
      // Some hosts install the root and some the plugin's folder, and Codex follows no link.
      files.set(`skills/${path}`, content).set(`${PLUGIN_FOLDER}/skills/${path}`, content)
    }
    for (const { host, packaging } of PACKAGED) {
      const own = packaging.files({ ...facts, version, events: eventsFor(manifest, host) })
      for (const [path, content] of Object.entries(own)) {
        files.set(path, typeof content === 'string' ? content : `${pretty(content)}\n`)
      }
    }
    return files.set('INSTALL.md', installGuide(name)).set('.gitattributes', '* -text\n')
  }

  // Claude Code takes an update only under a new version, so any change makes one.
  const version = `${options.release}+${digestOf(filesAt(options.release))}`
  writeOutput(resolve(options.out), filesAt(version))
  pinBuild(options.out)
  const limits = new Map(PACKAGED.map(({ host }) => [host.title, limitsOf(manifest, host)]))
  return { name, version, limits }
}

function codeFiles(manifest: Built['manifest'], code: string, version: string): Files {
  const files: Files = new Map()
  for (const [name, content] of readFolder(builtFile('standalone'))) {
    if (manifest.hasTools || name !== 'server.cjs') files.set(`${CODE_FOLDER}/${name}`, content)
  }
  files.set(`${CODE_FOLDER}/plugin.cjs`, code)
  files.set(`${PLUGIN_FOLDER}/NOTICES.txt`, readFileSync(builtFile('THIRD-PARTY-NOTICES.txt')))
  const hook = `require('./loader.cjs').start({ manifest, load: ${LOAD} })`
  files.set(`${PLUGIN_FOLDER}/${HOOK_SCRIPT}`, `const manifest = ${pretty(manifest)}\n${hook}\n`)
  const server = `require('./server.cjs').serve(${LOAD}, '${version}')\n`
  return manifest.hasTools ? files.set(`${PLUGIN_FOLDER}/${MCP_SCRIPT}`, server) : files
}

function readSkills(file: string, { skills }: BuildOptions): Files {
  const folder = skills ?? join(dirname(file), 'skills')
  if (skills === undefined && !tryStat(folder)) return new Map()
  const files: Files = tryStat(folder)?.isDirectory() ? readFolder(folder) : new Map()
  if ([...files.keys()].some((path) => /^[^/]+\/SKILL\.md$/.test(path))) return files
  throw new UserError(`${folder} holds no skill. Each is a folder in it, with a SKILL.md.`)
}

/** Hidden files, such as `.env` and `.git`, are not published. */
function readFolder(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => !/(?:^|\/)\./.test(path) && tryStat(join(folder, path))?.isFile())
  return new Map(paths.sort().map((path) => [path, readFileSync(join(folder, path))]))
}

function installGuide(name: string): string {
  const sections = PACKAGED.map(({ host, packaging }) => {
    const lines = Object.entries(packaging.commands(name))
      .filter(([, commands]) => commands.length > 0)
      .flatMap(([step, commands]) => [`# To ${step}`, ...commands])
    const block = ['```sh', ...lines, '```'].join('\n')
    return [`## ${host.title}`, block, packaging.note].filter(Boolean).join('\n\n')
  })
  const intro = "It needs Node 20.12 or later on the `PATH`. `URL` is this repository's git URL."
  return `${[`# Installing ${name}`, intro, ...sections].join('\n\n')}\n`
}

function digestOf(files: Files): string {
  const hash = createHash('sha256')
  for (const [path, content] of files) hash.update(`${path}\0`).update(content).update('\0')
  return hash.digest('hex').slice(0, 10)
}

function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2)
}
