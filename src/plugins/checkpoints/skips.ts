import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { isOff } from '../../config/switches.ts'
import { switchesByFolder } from '../../projects/switches.ts'
import { entriesIn, tryStat } from '../../system/files.ts'
import {
  HISTORY_FOLDERS,
  isOutputFolder,
  isToolFolder,
  TOOL_FOLDERS,
} from '../../system/generated.ts'
import { isWithin } from '../../system/paths.ts'
import { ancestorsOf } from '../../system/project.ts'
import { askGit } from './ask-git.ts'
import { isLitter, isOnlyOutput } from './output.ts'
import { CHECKPOINTS_TABLE, MEGABYTE } from './settings.ts'
import type { Tree } from './tree.ts'
import { isFile, isFolder, isLink, type Skip, type Stamp } from './version.ts'

/** The most that is copied of one folder that git ignores, or that lies outside the tree. */
const SMALL_FOLDER = { entries: 1000, bytes: 100 * MEGABYTE }

const LIST_IGNORED = [
  ...['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
  // These count as ignored too, unless git tracks something in them.
  ...[...TOOL_FOLDERS].map((name) => `--exclude=${name}/`),
]

/** Decides what a checkpoint leaves out. It asks git at most once for each checkout. */
export class Skips {
  readonly #tree: Tree
  readonly #switchesAt: (folder: string) => string[]
  readonly #ignored = new Map<string, Promise<Set<string> | undefined>>()

  constructor(tree: Tree) {
    this.#tree = tree
    this.#switchesAt = switchesByFolder(tree.context.home)
  }

  isOff(folder: string): boolean {
    const isBelays = isWithin(folder, this.#tree.context.home.root)
    return isBelays || isOff(this.#switchesAt(folder), CHECKPOINTS_TABLE.name)
  }

  /** `mustBeSmall` holds a folder to the size of an ignored one. */
  async reasonFor(path: string, stamp: Stamp, mustBeSmall: boolean): Promise<Skip | undefined> {
    const name = basename(path)
    if (!isFolder(stamp)) {
      const isSpecial = !isFile(stamp) && !isLink(stamp)
      return isSpecial || (isLitter(name) && (await this.#isIgnored(path)))
        ? 'generated'
        : undefined
    }
    if (this.isOff(path)) return 'off'
    if (HISTORY_FOLDERS.has(name)) return 'history'
    if (path === this.#tree.root) return undefined

    const isIgnored = await this.#isIgnored(path)
    if (isIgnored !== false && isToolFolder(path)) return 'generated'
    if (isIgnored && isOnlyOutput(path)) return 'generated'
    if (isIgnored && existsSync(join(path, '.git'))) return 'checkout'
    const isLimited = mustBeSmall || (isIgnored ?? isOutputFolder(path))
    return isLimited && !this.#isSmall(path) ? 'crowded' : undefined
  }

  /** Undefined where git cannot say. */
  async #isIgnored(path: string): Promise<boolean | undefined> {
    const above = [...ancestorsOf(dirname(path))].filter((each) => this.#tree.contains(each))
    const checkout = above.find((folder) => existsSync(join(folder, '.git')))
    if (!checkout) return undefined
    const listing = this.#ignored.get(checkout) ?? this.#listIgnored(checkout)
    this.#ignored.set(checkout, listing)
    const ignored = await listing
    return ignored && [path, ...above].some((each) => ignored.has(each))
  }

  async #listIgnored(checkout: string): Promise<Set<string> | undefined> {
    const listing = await askGit(this.#tree, LIST_IGNORED, checkout).catch(() => undefined)
    const paths = listing?.split('\0').filter(Boolean)
    return paths && new Set(paths.map((path) => resolve(checkout, path)))
  }

  #isSmall(top: string): boolean {
    const largestFile = this.#tree.context.settings.max_file_mb * MEGABYTE
    const left = { ...SMALL_FOLDER }
    const folders = [top]
    for (const folder of folders) {
      for (const entry of entriesIn(folder)) {
        const path = folder + sep + entry.name
        const size = entry.isFile() ? (tryStat(path)?.size ?? 0) : 0
        if (size <= largestFile) left.bytes -= size
        if (--left.entries < 0 || left.bytes < 0) return false
        const isSkipped = isToolFolder(path) || HISTORY_FOLDERS.has(entry.name)
        if (entry.isDirectory() && !isSkipped) folders.push(path)
      }
    }
    return true
  }
}
