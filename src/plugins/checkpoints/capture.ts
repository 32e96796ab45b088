// Reads what a scan found, and stores it with its changes.
import { readFileSync, readlinkSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { addChange, renameVersion } from './changes.ts'
import { hasCopy, saveCopy } from './copies.ts'
import { makeRoom } from './prune.ts'
import type { Found } from './scan.ts'
import { MEGABYTE } from './settings.ts'
import type { Known, Tree } from './tree.ts'
import { hashOf, isFolder, isLink, isSameVersion, omissionOf, omitted, skipOf } from './version.ts'

/** Small enough that other sessions do not notice one. */
const BATCH = { entries: 250, bytes: 4 * MEGABYTE }
/** The agent is waiting. What is left over is copied at its next calls. */
const LONGEST_COPYING_MS = 10_000

type Stamp = NonNullable<Found['stamp']>

interface Reading extends Found {
  known: Known | undefined
  bytes?: Buffer
}

/** Returns the paths that were left without a copy for lack of time or room. */
export async function capture(tree: Tree, found: Found[], scannedAt: number): Promise<string[]> {
  const deadline = Date.now() + LONGEST_COPYING_MS
  // The tree as it is may fill half of the space, so that there is room for what changes.
  let baselineRoom = (tree.context.settings.max_total_mb * MEGABYTE) / 2
  const uncopied: string[] = []
  let batch: Reading[] = []
  let batchBytes = 0

  for (const each of inOrderOfSaving(found)) {
    const reading = read(tree, each, scannedAt, Date.now() < deadline)
    const size = reading.bytes?.length ?? 0
    if (each.isBaseline) baselineRoom -= size
    if (each.isBaseline && baselineRoom < 0) reading.bytes = undefined
    batch.push(reading)
    batchBytes += size
    if (batch.length < BATCH.entries && batchBytes < BATCH.bytes) continue
    uncopied.push(...(await save(tree, batch)))
    batch = []
    batchBytes = 0
    await nextTurn()
  }
  return batch.length > 0 ? [...uncopied, ...(await save(tree, batch))] : uncopied
}

/**
 * Removals come first, so that a move reads as one. Then files, the newest first, since those are
 * the least likely to be committed. A folder comes after what is in it: if the process is killed
 * before then, the next scan lists the folder again.
 */
function inOrderOfSaving(found: readonly Found[]): Found[] {
  const gone = found.filter(({ stamp }) => !stamp)
  const files = found.filter(({ stamp }) => stamp && !isFolder(stamp))
  const folders = found.filter(({ stamp }) => isFolder(stamp))
  files.sort((a, b) => (b.stamp?.mtimeMs ?? 0) - (a.stamp?.mtimeMs ?? 0))
  folders.sort((a, b) => b.path.length - a.path.length)
  return [...gone, ...files, ...folders]
}

function read(tree: Tree, found: Found, scannedAt: number, hasTime: boolean): Reading {
  const { path, stamp, skip } = found
  if (!stamp) return { ...found, known: undefined }
  const { mode, ctimeMs, size, ino } = stamp
  const isSettled = Number(scannedAt - ctimeMs > clockTickOf(stamp))
  const having = (content: string, bytes?: Buffer): Reading => {
    return { ...found, bytes, known: { mode, content, ctimeMs, size, ino, isSettled } }
  }

  if (skip) return having(omitted(skip))
  if (isFolder(stamp)) return having('')
  const isLarge = size > tree.context.settings.max_file_mb * MEGABYTE
  if (isLarge || !hasTime) return having(omitted(isLarge ? 'large' : 'pending', detailOf(stamp)))
  try {
    const bytes = isLink(stamp) ? readlinkSync(path, 'buffer') : readFileSync(path)
    return having(hashOf(bytes), bytes)
  } catch {
    return having(omitted('unreadable', detailOf(stamp)))
  }
}

/** Two writes within one tick of the file system's clock leave the same time. */
function clockTickOf({ ctimeMs }: Stamp): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20
}

function detailOf({ ino, size, mtimeMs }: Stamp): string {
  return `${ino}:${size}:${mtimeMs}`
}

async function save(tree: Tree, batch: readonly Reading[]): Promise<string[]> {
  const { database } = tree
  let uncopied: string[] = []
  await tree.save(new Map(batch.map(({ path, known }) => [path, known])), () => {
    uncopied = []
    for (const reading of batch) {
      const { path, known, bytes } = reading
      noteChange(tree, reading)
      if (omissionOf(known) === 'pending') uncopied.push(path)
      if (!known || omissionOf(known) || hasCopy(database, known)) continue
      if (bytes && makeRoom(tree, bytes.length)) saveCopy(database, known.content, bytes)
      else uncopied.push(path)
    }
  })
  return uncopied
}

function noteChange(tree: Tree, { path, stamp, known: after, isBaseline }: Reading): void {
  const before = tree.get(path)
  if ((isBaseline && !before) || isSameVersion(before, after)) return
  // A path that is skipped, or was until now, has changed only if it has gone.
  if (after && (skipOf(before) || (skipOf(after) && !before))) return

  const wasUnread = before && stamp && before.content.endsWith(` ${detailOf(stamp)}`)
  if (wasUnread && after?.mode === before.mode) {
    renameVersion(tree, path, before.content, after.content)
  } else {
    addChange(tree, { path, before, after })
  }
}
