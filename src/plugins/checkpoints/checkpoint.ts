import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { count } from '../../core/text.ts'
import { DAY_MS, HOUR_MS } from '../../core/time.ts'
import { isWithin } from '../../system/paths.ts'
import { canonical } from '../../system/project.ts'
import { capture } from './capture.ts'
import { captureRefs } from './refs.ts'
import { type Scope, scan, TooManyEntries } from './scan.ts'
import type { Tree } from './tree.ts'

/** A folder outside git may be anything, such as a disk of photos. */
const MOST_ENTRIES = { inGit: 200_000, outsideGit: 20_000 }

export interface Checkpoint {
  /** False if only the named paths were looked at. */
  isWholeTree: boolean
  /** What it could not copy, for the user. */
  warnings: string[]
}

/** Brings the tree's copies up to date, and adds what has changed to the journal. */
export async function takeCheckpoint(
  tree: Tree,
  scope: Scope,
  isAfterCall: boolean,
): Promise<Checkpoint> {
  const { root, row } = tree
  const startedAt = Date.now()
  const isInGit = existsSync(join(root, '.git'))
  const mostEntries = isInGit ? MOST_ENTRIES.inGit : MOST_ENTRIES.outsideGit
  const isWholeTree = scope.isWholeTree && !isTooLarge(tree)
  const reviewsSkips = isWholeTree && startedAt - (row.reviewed_at ?? 0) > HOUR_MS

  try {
    const options = { paths: scope.paths, isWholeTree, isAfterCall, reviewsSkips, mostEntries }
    const found = await scan(tree, options)
    const uncopied = await capture(tree, found, startedAt)
    if (isWholeTree) await captureRefs(tree)
    if (reviewsSkips) await tree.update({ reviewed_at: startedAt })
    // A folder that is too much for a look at named paths is not too much for the whole tree.
    const isPutOff = !isWholeTree && found.some(({ skip }) => skip === 'crowded')
    if (isPutOff && row.reviewed_at) await tree.update({ reviewed_at: 0 })
    return { isWholeTree, warnings: warningsOf(tree, scope, isWholeTree, uncopied) }
  } catch (error) {
    if (!(error instanceof TooManyEntries) || !isWholeTree) throw error
    // What comes and goes meanwhile is not followed, so the next whole scan is a first one.
    await tree.update({ too_large_at: startedAt, reviewed_at: null })
    return await takeCheckpoint(tree, scope, isAfterCall)
  }
}

export function isTooLarge({ root, row }: Tree): boolean {
  return isWithin(canonical(homedir()), root) || Date.now() - (row.too_large_at ?? 0) < DAY_MS
}

function warningsOf(tree: Tree, asked: Scope, isWholeTree: boolean, uncopied: string[]): string[] {
  if (asked.isWholeTree && !isWholeTree) {
    return [`${tree.root} is too large to copy, so undo covers only the files that a call names.`]
  }
  if (uncopied.length === 0) return []
  const files = count(uncopied.length, 'file')
  return [`${files} had no time or no room to be copied, so undo does not cover them for now.`]
}
