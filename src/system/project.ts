import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { readText, tryStat } from './files.ts'
import { isWithin } from './paths.ts'

const LONGEST_PATH = 4096

export interface Place {
  /** The repository's main checkout, which its worktrees share. */
  project: string
  /** The top of this checkout. */
  worktree: string
}

/**
 * The project around a folder. A repository of dotfiles holds the whole home folder, and does not
 * make one project of all the folders in it.
 */
export function placeOf(folder: string): Place {
  const start = canonical(folder)
  const top = findCheckout(start)
  if (!top || holdsHomeAbove(top, start)) return { project: start, worktree: start }
  return { project: mainCheckoutOf(top) ?? top, worktree: top }
}

/** The top of the checkout that git would use. It looks for `.git`: git takes milliseconds to start. */
export function checkoutOf(path: string): string | undefined {
  return findCheckout(canonical(path))
}

/** A session belongs to the project it started in, even while the agent looks into another. */
export function placeOfSession(cwd: string, workspace: string | undefined): Place {
  const here = placeOf(cwd)
  if (!workspace || workspace === cwd) return here
  const start = placeOf(resolve('/', workspace))
  return start.project === here.project ? here : start
}

/** The path without links in it, as far as it exists. */
export function canonical(path: string): string {
  const head = reachablePart(path)
  if (head !== path) return join(canonical(head), relative(head, path))
  try {
    return realpathSync.native(path)
  } catch {
    const parent = dirname(path)
    return parent === path ? path : join(canonical(parent), basename(path))
  }
}

/** The system looks up no longer path, and walking up from an endless one would never finish. */
function reachablePart(path: string): string {
  return path.length > LONGEST_PATH ? dirname(path.slice(0, LONGEST_PATH)) : path
}

/** The path and each folder above it, nearest first. */
export function* ancestorsOf(path: string): Generator<string> {
  let folder = reachablePart(path)
  for (; folder !== dirname(folder); folder = dirname(folder)) yield folder
  yield folder
}

/** Whether the path, or a folder above it, is one of `paths`. */
export function isWithinAny(path: string, paths: ReadonlySet<string>): boolean {
  for (const each of ancestorsOf(path)) if (paths.has(each)) return true
  return false
}

function findCheckout(path: string): string | undefined {
  for (const folder of ancestorsOf(path)) if (tryStat(join(folder, '.git'))) return folder
  return undefined
}

function holdsHomeAbove(top: string, start: string): boolean {
  if (top === start) return false
  const home = canonical(homedir())
  return isWithin(home, top) && isWithin(start, home)
}

/** Nothing for the main checkout itself, or for a submodule, which is a project of its own. */
function mainCheckoutOf(top: string): string | undefined {
  const { own, common } = gitDirectoriesOf(top)
  if (common === own) return undefined
  return basename(common) === '.git' ? dirname(common) : common
}

/** Where git keeps this checkout's `HEAD`, and where it keeps what all worktrees share. */
export function gitDirectoriesOf(top: string): { own: string; common: string } {
  const dotGit = join(top, '.git')
  const target = readPointer(dotGit)?.match(/^gitdir: (.+)/)?.[1]
  if (!target) return { own: dotGit, common: dotGit }
  const own = resolve(top, target)
  const common = readPointer(join(own, 'commondir'))
  return { own, common: common ? canonical(resolve(own, common)) : own }
}

function readPointer(path: string): string | undefined {
  try {
    return tryStat(path)?.isFile() ? readText(path)?.trim() : undefined
  } catch {
    return undefined
  }
}
