import {
  chmodSync,
  type Dirent,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { errorCodeOf } from '../core/errors.ts'

export const PRIVATE_FILE = 0o600

export function makePrivateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 })
}

/** The file's text without its byte order mark, or undefined when there is no such file. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path))
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT' || errorCodeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** None if the folder cannot be listed. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

/** Replaces the file in one step, so that no reader and no crash sees half of it. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  mode: number = PRIVATE_FILE,
): void {
  const draft = `${path}.${process.pid}.tmp`
  makePrivateDirectory(dirname(path))
  try {
    writeFileSync(draft, content, { mode, flush: true })
    chmodSync(draft, mode)
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** A value that changes whenever the file does, at the cost of one `stat`. Empty if it is absent. */
export function stampOf(path: string): string {
  const stats = tryStat(path)
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : ''
}

/** Undefined for a path that is absent or cannot be reached. */
export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
