import { createHash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'esbuild'
import type { Manifest, ToolDescription } from '../../core/manifest.ts'
import { MINUTE_MS } from '../../core/time.ts'
import { readText, stampOf, writeAtomically } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import type { Hashes } from '../../trust/tree.ts'
import { Lease } from '../hook-process/lease.ts'
import { Pool } from '../hook-process/pool.ts'
import type { Module } from '../hook-process/protocol.ts'
import { performInTime } from '../runner/call.ts'
import { type Bundle, bundleAll } from './bundle.ts'
import { confinedTo } from './confine.ts'

const LOAD_TIMEOUT_SECONDS = 5
const RETRY_FAILED_LOAD_MS = MINUTE_MS
const HOOK_FILE = /^(?![._])(?!.*\.(?:test|spec|d)\.\w+$).+\.m?[jt]s$/

export interface HookFile extends Module, Bundle {
  /** With a `problem`, this is from the last version that loaded, so that its guards still hold. */
  manifest?: Manifest
  tools?: ToolDescription[]
  /** When a load that failed is tried again though nothing has changed. */
  retryAt?: number
}

export interface CatalogOptions {
  home: Home
  folder: string
  /** The name of its file in the home's cache. */
  cacheName: string
  /** A bundle may hold these files of the folder and no others. */
  allowed?: Hashes
  /** Called when the code has changed, before any of it runs. */
  onChange: () => void
}

/** The hook files of one folder, bundled once and again whenever they or their imports change. */
export class Catalog {
  readonly #options: CatalogOptions
  readonly #cacheFile: string
  #files: HookFile[] | undefined
  #folderStamp: string | undefined
  #refreshing: Promise<HookFile[]> | undefined

  constructor(options: CatalogOptions) {
    this.#options = options
    this.#cacheFile = join(options.home.cache, options.cacheName)
  }

  /** The same array for as long as nothing has changed. */
  async files(): Promise<HookFile[]> {
    // A refresh under way may have begun before an edit that this event must see.
    await this.#refreshing
    const isSameFolder = this.#folderStamp === stampOf(this.#options.folder)
    if (isSameFolder && this.#files?.every(isFresh)) return this.#files
    this.#refreshing ??= this.#refresh().finally(() => {
      this.#refreshing = undefined
    })
    return await this.#refreshing
  }

  /** False if it is certain, without loading any file, that none has an `observe`. */
  mayObserve(): boolean {
    const paths = listHookFiles(this.#options.folder)
    const known = this.#known(paths)
    return paths.some((path) => !isFresh(known.get(path)) || known.get(path)?.manifest?.observes)
  }

  #known(paths: readonly string[]): Map<string, HookFile> {
    const files = this.#files ?? (paths.length > 0 ? this.#readCache() : [])
    return new Map(files.map((file) => [file.path, file]))
  }

  async #refresh(): Promise<HookFile[]> {
    const { folder, allowed, onChange } = this.#options
    const folderStamp = stampOf(folder)
    const paths = listHookFiles(folder)
    const known = this.#known(paths)
    const stale = paths.filter((path) => !isFresh(known.get(path)))
    const plugins: Plugin[] = allowed ? [confinedTo(folder, allowed)] : []
    const bundles = stale.length > 0 ? await bundleAll(stale, plugins) : []

    const keysBefore = [...known.values()].map(({ key }) => key).join()
    for (const file of await this.#load(stale, bundles)) {
      known.set(file.path, { manifest: known.get(file.path)?.manifest, ...file })
    }
    const files = paths.flatMap((path) => known.get(path) ?? [])
    const hasChanged = files.map(({ key }) => key).join() !== keysBefore
    if (hasChanged) onChange()
    this.#files = files
    // Set last, or an event arriving meanwhile would take the old files for current.
    this.#folderStamp = folderStamp
    if (hasChanged || stale.length > 0) this.#writeCache()
    return files
  }

  /** In a process of their own, so that a file that hangs as it loads holds up no other event. */
  async #load(paths: readonly string[], bundles: readonly Bundle[]): Promise<HookFile[]> {
    const pool = new Pool(this.#options.home)
    const lease = new Lease(pool)
    const files: HookFile[] = []
    for (const [index, bundle] of bundles.entries()) {
      const path = paths[index] ?? ''
      const file: HookFile = { ...bundle, path, key: keyOf(path, bundle) }
      const { value, error = file.problem } = file.problem
        ? {}
        : await performInTime(lease.call({ type: 'describe' }, file), LOAD_TIMEOUT_SECONDS)
      if (error === undefined) files.push({ ...file, ...(value as Partial<HookFile>) })
      else files.push({ ...file, problem: error, retryAt: Date.now() + RETRY_FAILED_LOAD_MS })
    }
    pool.close()
    return files
  }

  #readCache(): HookFile[] {
    try {
      const { build, files } = JSON.parse(readText(this.#cacheFile) ?? '')
      if (build === buildStamp()) return files
      return files.map((file: HookFile) => ({ ...file, retryAt: 0 }))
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

function keyOf(path: string, { code, problem }: Bundle): string {
  const digest = createHash('sha1').update(`${path}\0${code ?? problem}`)
  return digest.digest('base64url').slice(0, 12)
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
  const names = existsSync(folder) ? readdirSync(folder).filter(isHookFile) : []
  return names.sort().map((name) => join(folder, name))
}

function isFresh(file: HookFile | undefined): boolean {
  if (!file || (file.retryAt !== undefined && file.retryAt <= Date.now())) return false
  return Object.entries(file.stamps).every(([path, stamp]) => stampOf(path) === stamp)
}
