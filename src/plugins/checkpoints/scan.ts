// Finds what may have changed since the last checkpoint. It reads no file: it compares each known
// path's stamp, and lists only the folders whose own stamp has changed.
import { lstatSync, readdirSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { errorCodeOf } from '../../core/errors.ts'
import { HISTORY_FOLDERS, isOutputFolder } from '../../system/generated.ts'
import { ancestorsOf, canonical } from '../../system/project.ts'
import { pacer } from './pacer.ts'
import { Skips } from './skips.ts'
import type { Known, Tree } from './tree.ts'
import {
  isFolder,
  isSameStamp,
  omissionOf,
  type Skip,
  type Stamp,
  skipOf,
  typeOf,
} from './version.ts'

/** What a checkpoint looks at. */
export interface Scope {
  isWholeTree: boolean
  /** Files and folders that a call names, inside the tree or outside. */
  paths: readonly string[]
}

export interface ScanOptions extends Scope {
  /** The paths were looked at before a call, so what is new among them was made since. */
  isAfterCall: boolean
  /** Decide again whether to skip each path that is skipped now. */
  reviewsSkips: boolean
  mostEntries: number
}

export interface Found {
  path: string
  /** Undefined if nothing is there any more. */
  stamp: (Stamp & { mtimeMs: number }) | undefined
  skip?: Skip
  /** It is seen for the first time, but may have been there all along. So it is no change. */
  isBaseline: boolean
}

export class TooManyEntries extends Error {}

const NOTHING_THERE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG']
const QUIETLY = { throwIfNoEntry: false } as const

export async function scan(tree: Tree, options: ScanOptions): Promise<Found[]> {
  const scanner = new Scanner(tree, options)
  if (options.isWholeTree) await scanner.scanTree()
  for (const path of options.paths) await scanner.scanNamed(path)
  return [...scanner.found.values()]
}

/** Undefined if nothing is there, and null if that cannot be known. */
export function stampAt(path: string): Found['stamp'] | null {
  try {
    return lstatSync(path, QUIETLY)
  } catch (error) {
    return NOTHING_THERE.includes(String(errorCodeOf(error))) ? undefined : null
  }
}

class Scanner {
  readonly found = new Map<string, Found>()
  readonly #tree: Tree
  readonly #options: ScanOptions
  readonly #skips: Skips
  readonly #pace = pacer()
  readonly #listings = new Map<string, Set<string>>()
  #newEntries = 0

  constructor(tree: Tree, options: ScanOptions) {
    this.#tree = tree
    this.#options = options
    this.#skips = new Skips(tree)
  }

  async scanTree(): Promise<void> {
    const { root, row } = this.#tree
    const files = this.#tree.files()
    const isFirst = row.reviewed_at === null
    const suspects = await this.#findSuspects(files)
    if (isFirst || !files.has(root)) suspects.push(root)
    if (this.#options.reviewsSkips || suspects.some((path) => basename(path) === '.gitignore')) {
      for (const [path, known] of files) if (skipOf(known)) suspects.push(path)
    }
    // In this order, a folder comes before what is in it.
    for (const path of suspects.sort()) await this.#visit(path, isFirst, false)
  }

  async scanNamed(path: string): Promise<void> {
    const tree = this.#tree
    if (path.split(sep).some((name) => HISTORY_FOLDERS.has(name))) return
    const { isWholeTree, isAfterCall } = this.#options
    const skip = tree.contains(path) ? this.#skipAbove(path) : undefined
    const isLeftOutData = skip === 'crowded' || skip === 'checkout'
    if (isWholeTree && tree.contains(path) && !isLeftOutData) return
    // Through a link, the path would name some other file.
    if (canonical(dirname(path)) !== dirname(path)) return

    const known = tree.get(path)
    const below = isFolder(known) ? tree.below(path) : []
    const wouldBeKnown = tree.contains(path) && !skip && tree.row.reviewed_at !== null
    await this.#visit(path, !known && !wouldBeKnown && !isAfterCall, true)
    for (const each of (await this.#findSuspects(below)).sort()) {
      await this.#visit(each, false, true)
    }
  }

  async #findSuspects(files: Iterable<[string, Known]>): Promise<string[]> {
    const suspects: string[] = []
    for (const [path, known] of files) {
      const stamp = stampAt(path)
      if (stamp === undefined || (stamp && !isUnchanged(path, known, stamp))) suspects.push(path)
      const pause = this.#pace()
      if (pause) await pause
    }
    return suspects
  }

  #skipAbove(path: string): Skip | undefined {
    for (const folder of ancestorsOf(dirname(path))) {
      const skip = this.found.get(folder)?.skip ?? skipOf(this.#tree.get(folder))
      if (skip || !this.#tree.contains(folder)) return skip
    }
    return undefined
  }

  async #visit(path: string, isBaseline: boolean, isNamed: boolean): Promise<void> {
    if (this.found.has(path)) return
    if (path !== this.#tree.root && this.#skips.isOff(dirname(path))) return
    await this.#pace()
    const known = this.#tree.get(path)
    // Where names ignore case, `lstat` still finds a file by the spelling that it has given up.
    const isListed = this.#listings.get(dirname(path))?.has(basename(path)) ?? true
    const stats = isListed ? stampAt(path) : undefined
    if (stats === null || (!stats && !known)) return
    if (isFolder(known) && !isFolder(stats)) this.#noteGone(path)
    if (!stats) return void this.found.set(path, { path, stamp: undefined, isBaseline })
    if (!known && ++this.#newEntries > this.#options.mostEntries) throw new TooManyEntries()

    // What is being watched stays so, even if it has come to be ignored.
    const isWatched = known && !skipOf(known) && typeOf(known) === typeOf(stats)
    const isWanted = isWatched || (isNamed && !isFolder(stats) && !this.#options.isWholeTree)
    const skip = isWanted ? undefined : await this.#skips.reasonFor(path, stats, isNamed)
    const { mode, ctimeMs, mtimeMs, size, ino } = stats
    const found: Found = { path, stamp: { mode, ctimeMs, mtimeMs, size, ino }, skip, isBaseline }
    this.found.set(path, found)
    if (skip || !isFolder(stats)) return

    const names = listFolder(path)
    if (!names && !isWatched) found.skip = 'closed'
    if (names) this.#listings.set(path, new Set(names))
    const wasHidden = isBaseline || (isFolder(known) && !isWatched)
    for (const name of names ?? []) {
      const child = join(path, name)
      const isOwnScope = isNamed && child === this.#tree.root
      if (!isOwnScope && !this.#tree.get(child)) await this.#visit(child, wasHidden, isNamed)
    }
  }

  /** A link may have taken the folder's place, and lead `lstat` to files of the same names. */
  #noteGone(folder: string): void {
    for (const [path] of this.#tree.below(folder)) {
      this.found.set(path, { path, stamp: undefined, isBaseline: false })
    }
  }
}

function isUnchanged(path: string, known: Known, stamp: Stamp): boolean {
  const omission = omissionOf(known)
  if (omission === 'pending' || omission === 'off') return false
  // A folder may have been opened, and somebody may have put work among a build's output.
  const mayQualify = omission === 'closed' || (omission === 'generated' && isOutputFolder(path))
  if (skipOf(known) && !mayQualify) return typeOf(known) === typeOf(stamp)
  return known.isSettled === 1 && isSameStamp(known, stamp)
}

function listFolder(path: string): string[] | undefined {
  try {
    return readdirSync(path)
  } catch {
    return undefined
  }
}
