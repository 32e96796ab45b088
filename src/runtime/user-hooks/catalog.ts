import { createHash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'esbuild'
import { runInTime } from '../../core/dispatch.ts'
import { messageOf } from '../../core/errors.ts'
import type { Manifest } from '../../core/manifest.ts'
import { readText, stampOf, writeAtomically } from '../../system/files.ts'
import { builtFile } from '../../system/package.ts'
import type { Hashes } from '../../trust/tree.ts'
import { type Bundle, bundleAll } from './bundle.ts'
import { Chain } from './chain.ts'
import { confinedTo } from './confine.ts'
import type { Pool } from './pool.ts'
import type { Module } from './protocol.ts'

const LOAD_TIMEOUT_SECONDS = 5
const RETRY_FAILED_LOAD_MS = 60_000
const HOOK_FILE = /^(?![._])(?!.*\.(?:test|spec|d)\.\w+$).+\.m?[jt]s$/

export interface HookFile extends Module {
  stamps: Bundle['stamps']
  /** With a `problem`, this is from the last version that loaded, so that its guards still hold. */
  manifest?: Manifest
  problem?: string
  /** When a load that failed is tried again though nothing has changed. */
  retryAt?: number
}

/** The hook files of one folder, bundled once and again whenever they or their imports change. */
export class Catalog {
  readonly #folder: string
  readonly #cacheFile: string
  readonly #pool: Pool
  readonly #plugins: Plugin[]
  #files: HookFile[] | undefined
  #folderStamp: string | undefined
  #refreshing: Promise<HookFile[]> | undefined

  /** With `allowed`, a bundle may hold those files of the folder and no others. */
  constructor(folder: string, cacheFile: string, pool: Pool, allowed?: Hashes) {
    this.#folder = folder
    this.#cacheFile = cacheFile
    this.#pool = pool
    this.#plugins = allowed ? [confinedTo(folder, allowed)] : []
  }

  /** The same array for as long as nothing has changed. */
  async files(): Promise<HookFile[]> {
    // A refresh under way may have begun before an edit that this event must see.
    await this.#refreshing
    if (this.#files?.every(isFresh) && this.#folderStamp === stampOf(this.#folder))
      return this.#files
    this.#refreshing ??= this.#refresh().finally(() => {
      this.#refreshing = undefined
    })
    return await this.#refreshing
  }

  async #refresh(): Promise<HookFile[]> {
    const folderStamp = stampOf(this.#folder)
    const paths = folderStamp ? listHookFiles(this.#folder) : []
    const before = this.#files ?? (paths.length > 0 ? this.#readCache() : [])
    const known = new Map(before.map((file) => [file.path, file]))
    const stale = paths.filter((path) => !isFresh(known.get(path)))
    const bundles = stale.length > 0 ? await bundleAll(stale, this.#plugins) : []
    const hasChanged =
      paths.length !== before.length ||
      stale.some((path, index) => !failsAsBefore(known.get(path), bundles[index]))

    if (hasChanged) this.#pool.renew()
    for (const [index, path] of stale.entries()) {
      const file = await this.#load(path, bundles[index])
      known.set(path, { manifest: known.get(path)?.manifest, ...file })
    }
    this.#files = paths.flatMap((path) => known.get(path) ?? [])
    // Set last, or an event arriving meanwhile would take the old files for current.
    this.#folderStamp = folderStamp
    if (hasChanged) this.#writeCache()
    return this.#files
  }

  async #load(path: string, bundle: Bundle | Error | undefined): Promise<HookFile> {
    const code = bundle instanceof Error ? bundle.message : bundle?.code
    const key = createHash('sha1').update(`${path}\0${code}`).digest('base64url').slice(0, 12)
    if (!bundle || bundle instanceof Error) {
      // What it lacks may turn up anywhere, so it is bundled again at every event.
      return { key, path, stamps: {}, problem: messageOf(bundle), retryAt: 0 }
    }
    const file = { key, path, ...bundle }
    const chain = new Chain(this.#pool, [file], (modules) => ({ task: 'describe', modules }))
    const step = { source: path, may: [], timeout: LOAD_TIMEOUT_SECONDS, ...chain.link(file) }
    try {
      return { ...file, manifest: (await runInTime(step, () => 60_000)) as Manifest }
    } catch (error) {
      return { ...file, problem: messageOf(error), retryAt: Date.now() + RETRY_FAILED_LOAD_MS }
    } finally {
      chain.end()
    }
  }

  #readCache(): HookFile[] {
    try {
      const { build, files } = JSON.parse(readText(this.#cacheFile) ?? '')
      return build === buildStamp()
        ? files
        : files.map((file: HookFile) => ({ ...file, retryAt: 0 }))
    } catch {
      return []
    }
  }

  #writeCache(): void {
    try {
      writeAtomically(this.#cacheFile, JSON.stringify({ build: buildStamp(), files: this.#files }))
    } catch {
      // Without the cache, the next process bundles again.
    }
  }
}

function buildStamp(): string {
  // Bundles import the public entry by its path, which a move changes and the stamp does not.
  const publicEntry = builtFile('index.js')
  return `${publicEntry} ${stampOf(publicEntry)}`
}

export function isHookFile(name: string): boolean {
  return HOOK_FILE.test(name)
}

function listHookFiles(folder: string): string[] {
  const names = readdirSync(folder).filter(isHookFile)
  return names.sort().map((name) => join(folder, name))
}

/** A file that still does not compile is no reason to restart the hooks that do. */
function failsAsBefore(file: HookFile | undefined, bundle: Bundle | Error | undefined): boolean {
  return bundle instanceof Error && bundle.message === file?.problem
}

function isFresh(file: HookFile | undefined): boolean {
  if (!file || (file.retryAt !== undefined && file.retryAt <= Date.now())) return false
  return Object.entries(file.stamps).every(([path, stamp]) => stampOf(path) === stamp)
}
