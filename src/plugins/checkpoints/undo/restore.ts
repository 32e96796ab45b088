// Carries out a plan on the disk.
import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCodeOf, messageOf } from '../../../core/errors.ts'
import { PRIVATE_FILE } from '../../../system/files.ts'
import { canonical } from '../../../system/project.ts'
import { readCopy } from '../copies.ts'
import { stampAt } from '../scan.ts'
import type { Tree } from '../tree.ts'
import { isFolder, isLink, isSameStamp, type Version } from '../version.ts'
import type { Left, NetChange } from './plan.ts'

const PERMISSIONS = 0o7777
const OWNER_MAY_ALL = 0o700

/** The steps come with each folder before what is in it. Returns those that could not be taken. */
export function restore(tree: Tree, steps: readonly NetChange[]): Left[] {
  const failures = new Map<string, Left>()
  const inwards = steps
  const outwards = steps.toReversed()
  function attempt(each: readonly NetChange[], work: (step: NetChange) => void): void {
    for (const step of each.filter(({ path }) => !failures.has(path))) {
      try {
        work(step)
      } catch (error) {
        failures.set(step.path, failureOf(step, error))
      }
    }
  }

  attempt(inwards, ({ path, after }) => {
    if (after) assertUntouched(tree, path)
    if (after && isFolder(after)) chmodSync(path, (after.mode & PERMISSIONS) | OWNER_MAY_ALL)
  })
  attempt(outwards, clearTheWay)
  attempt(inwards, ({ path, before }) => {
    if (before) put(tree, path, before)
  })
  // Last, since a folder's mode may forbid writing in it.
  for (const { path, before, after } of outwards) {
    const version = failures.has(path) ? after : before
    if (version && isFolder(version) && isFolder(stampAt(path) ?? undefined)) {
      chmodSync(path, version.mode & PERMISSIONS)
    }
  }
  return [...failures.values()]
}

function assertUntouched(tree: Tree, path: string): void {
  const known = tree.get(path)
  const stamp = stampAt(path)
  if (!known || !stamp || !isSameStamp(known, stamp)) throw new Error('it has just been changed')
}

/** A file that gives way to another file is not removed, but replaced in one step. */
function clearTheWay({ path, before, after }: NetChange): void {
  if (isFolder(after) && !isFolder(before)) rmdirSync(path)
  else if (after && !isFolder(after) && (!before || isFolder(before))) rmSync(path)
}

function put(tree: Tree, path: string, version: Version): void {
  const folder = dirname(path)
  if (canonical(folder) !== folder) throw new Error('a link has taken the place of its folder')
  mkdirSync(isFolder(version) ? path : folder, { recursive: true })
  if (isFolder(version)) return

  const bytes = readCopy(tree.database, version)
  const draft = join(folder, `.belay-undo-${process.pid}.tmp`)
  try {
    if (isLink(version)) {
      symlinkSync(bytes, draft)
    } else {
      writeFileSync(draft, bytes, { mode: PRIVATE_FILE })
      chmodSync(draft, version.mode & PERMISSIONS)
    }
    if (!tree.get(path) && stampAt(path)) throw new Error('something else is there now')
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

function failureOf({ path }: NetChange, error: unknown): Left {
  if (errorCodeOf(error) === 'ENOTEMPTY') {
    return { path, cause: 'newer', reason: 'It holds other files now.', hasOldText: false }
  }
  const reason = `It could not be put back: ${messageOf(error)}.`
  return { path, cause: 'failed', reason, hasOldText: false }
}
