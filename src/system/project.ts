import { realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { readText } from './files.ts'

const LONGEST_PATH = 4096

export interface Place {
  /** The repository's main checkout, which its worktrees share. */
  project: string
  /** The top of this checkout. */
  worktree: string
}

/** Finds the repository around a folder by reading `.git`: starting git would cost milliseconds. */
export function placeOf(folder: string): Place {
  const start = canonical(folder)
  for (let top = reachablePart(start); ; top = dirname(top)) {
    const project = projectAt(top)
    if (project) return { project, worktree: top }
    if (top === dirname(top)) return { project: start, worktree: start }
  }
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

function projectAt(top: string): string | undefined {
  const dotGit = join(top, '.git')
  try {
    const stats = statSync(dotGit, { throwIfNoEntry: false })
    if (!stats) return undefined
    return stats.isFile() ? (mainCheckoutOf(top) ?? top) : top
  } catch {
    return undefined
  }
}

/** Nothing for a submodule, which has a `.git` file too and is a project of its own. */
function mainCheckoutOf(top: string): string | undefined {
  const gitDirectory = gitDirectoryOf(top)
  const common = readText(join(gitDirectory, 'commondir'))?.trim()
  if (!common) return undefined
  const shared = canonical(resolve(gitDirectory, common))
  return basename(shared) === '.git' ? dirname(shared) : shared
}

/** `.git`, or the folder that it points to in a linked worktree or a submodule. */
export function gitDirectoryOf(top: string): string {
  const dotGit = join(top, '.git')
  const isPointer = statSync(dotGit, { throwIfNoEntry: false })?.isFile()
  const target = isPointer && readText(dotGit)?.match(/^gitdir: (.+)/)?.[1]
  return target ? resolve(top, target.trim()) : dotGit
}
