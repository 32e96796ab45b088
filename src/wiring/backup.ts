import { createHash } from 'node:crypto'
import { basename, join } from 'node:path'
import { fields } from '../core/json.ts'
import type { Wire } from '../core/wiring.ts'
import { readText } from '../system/files.ts'
import type { Content } from './format.ts'

/** What unwiring needs to know about one file. */
export interface Backup {
  /** The file without Belay, including the user's edits up to the last wiring. */
  original: Content
  /** The digest of the file as the last wiring left it. */
  wired: string
  /** Every wire added so far, since a later version of Belay may no longer list them all. */
  wires: Wire[]
  createdFolders: string[]
}

export function digest(content: Content): string {
  return createHash('sha256')
    .update(content ?? '')
    .digest('hex')
}

export function backupPath(backups: string, target: string): string {
  return join(backups, `${basename(target)}.${digest(target).slice(0, 16)}.json`)
}

function isBackup(value: unknown): value is Backup {
  const { original, wired, wires, createdFolders } = fields(value)
  const hasOriginal = original === null || typeof original === 'string'
  return (
    hasOriginal &&
    typeof wired === 'string' &&
    Array.isArray(wires) &&
    Array.isArray(createdFolders)
  )
}

/** A damaged backup counts as missing. Unwiring works without one. */
export function readBackup(path: string): Backup | undefined {
  try {
    const value: unknown = JSON.parse(readText(path) ?? 'null')
    return isBackup(value) ? value : undefined
  } catch {
    return undefined
  }
}
