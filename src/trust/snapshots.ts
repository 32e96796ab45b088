import { mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DAY_MS } from '../core/time.ts'
import { makePrivateDirectory } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { type Allowance, loadAllowances } from './allowances.ts'
import { holdsExactly, readTree, type Tree } from './tree.ts'

/** Modes are no part of a digest, so every file may be run and none written. */
const READ_AND_RUN = 0o500
const UNUSED_FOR_MS = 7 * DAY_MS

export function snapshotOf(home: Home, digest: string): string {
  return join(home.snapshots, digest.replace('sha256:', ''))
}

/** Puts the hashed bytes, and nothing else, in the folder's place. */
export function writeTree(folder: string, { contents }: Tree, mode = READ_AND_RUN): void {
  makePrivateDirectory(dirname(folder))
  const draft = mkdtempSync(join(dirname(folder), '.draft-'))
  try {
    for (const [path, bytes] of contents) {
      makePrivateDirectory(dirname(join(draft, path)))
      writeFileSync(join(draft, path), bytes, { mode, flag: 'wx' })
    }
    rmSync(folder, { recursive: true, force: true })
    renameSync(draft, folder)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** The snapshot's folder, after checking its files. An altered one is rebuilt if possible. */
export function checkedSnapshot(
  home: Home,
  { digest, hashes }: Allowance,
  source: string,
): string | undefined {
  const folder = snapshotOf(home, digest)
  const isIntact = (): boolean => holdsExactly(folder, hashes, { isSnapshot: true })
  if (isIntact()) return folder
  try {
    const tree = readTree(source)
    if (tree.digest === digest) writeTree(folder, tree)
  } catch {
    // Another event may have made it meanwhile.
  }
  return isIntact() ? folder : undefined
}

/** Deletes revoked snapshots after a week, since a launched session may still be using one. */
export function sweepSnapshots(home: Home): void {
  const inUse = [...loadAllowances(home).values()].map(({ digest }) => snapshotOf(home, digest))
  for (const folder of readdirSync(home.snapshots).map((name) => join(home.snapshots, name))) {
    const isOld = Date.now() - statSync(folder).mtimeMs > UNUSED_FOR_MS
    if (isOld && !inUse.includes(folder)) rmSync(folder, { recursive: true, force: true })
  }
}
