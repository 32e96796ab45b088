// The layout of a repository that hosts install with their own commands.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { Host } from '../core/host.ts'
import { PLUGIN_FOLDER, type PluginPackage } from '../core/host-packaging.ts'
import { fields, type Json } from '../core/json.ts'
import type { PackagedHost } from '../hosts/packaged.ts'
import { builtFile } from '../system/package.ts'
import { type Files, writeOutput } from './output.ts'
import { pinBuild } from './pin.ts'

const RELEASE = /^\d+\.\d+\.\d+(?:-[\dA-Za-z.-]+)?$/

export interface Repository {
  name: string
  release: string
  hosts: readonly PackagedHost[]
  /** How INSTALL.md begins, before each host's commands. */
  introduction: string
  /** All that is no one host's. */
  sharedFiles(version: string): Files
  packageFor(host: Host): Omit<PluginPackage, 'name' | 'version'>
}

/** Writes and pins it. Returns its version. */
export function writeRepository(folder: string, repository: Repository): string {
  const { release } = repository
  if (!RELEASE.test(release)) throw new UserError('--release must be like 1.2.0.')
  // Claude Code takes an update only under a new version, so any change makes one.
  const version = `${release}+${digestOf(filesAt(release, repository))}`
  writeOutput(resolve(folder), filesAt(version, repository))
  pinBuild(folder)
  return version
}

function filesAt(version: string, repository: Repository): Files {
  return new Map([
    ...repository.sharedFiles(version),
    ...hostFiles(version, repository),
    [`${PLUGIN_FOLDER}/NOTICES.txt`, readFileSync(builtFile('THIRD-PARTY-NOTICES.txt'))],
    ['INSTALL.md', installGuide(repository)],
    ['.gitattributes', '* -text\n'],
  ])
}

function hostFiles(version: string, { name, hosts, packageFor }: Repository): Files {
  const files: Files = new Map()
  const documents = new Map<string, object>()
  for (const { host, packaging } of hosts) {
    const own = packaging.files({ ...packageFor(host), name, version })
    for (const [path, content] of Object.entries<Json>(own)) {
      if (typeof content === 'string') files.set(path, content)
      else documents.set(path, { ...documents.get(path), ...fields(content) })
    }
  }
  for (const [path, document] of documents) files.set(path, jsonText(document))
  return files
}

function installGuide({ name, hosts, introduction }: Repository): string {
  const sections = hosts.map(({ host, packaging }) => {
    const lines = Object.entries(packaging.commands(name))
      .filter(([, commands]) => commands.length > 0)
      .flatMap(([step, commands]) => [`# To ${step}`, ...commands])
    const block = lines.length > 0 && ['```sh', ...lines, '```'].join('\n')
    return [`## ${host.title}`, block, packaging.note].filter(Boolean).join('\n\n')
  })
  const url = "`URL` is this repository's git URL."
  return `${[`# Installing ${name}`, introduction, url, ...sections].join('\n\n')}\n`
}

function digestOf(files: Files): string {
  const hash = createHash('sha256')
  for (const [path, content] of files) hash.update(`${path}\0`).update(content).update('\0')
  return hash.digest('hex').slice(0, 10)
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}
