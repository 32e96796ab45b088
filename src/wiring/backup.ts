import { createHash } from 'node:crypto'
import { basename, join } from 'node:path'
import { fields } from '../core/json.ts'
import type { Wire } from '../core/wiring.ts'
import { readText, writeAtomically } from '../system/files.ts'
import { type FileWires, withWires } from './content.ts'
import type { Content } from './format.ts'
import { fillIn, outlineOf } from './outline.ts'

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

/** A file that is wholly Belay's replaces the user's, which must then be kept as it was. */
export function encodeBackup({ original, ...rest }: Backup): string {
  const wires = rest.wires as FileWires
  if (original === null || wires[0].kind === 'file') return JSON.stringify({ original, ...rest })
  const outline = outlineOf(original, withWires(original, wires) ?? '', JSON.stringify(wires))
  return JSON.stringify({ outline, ...rest })
}

/** `content` is the file as it is now. A damaged backup counts as missing: unwiring works without. */
export function readBackup(path: string, content: Content): Backup | undefined {
  try {
    const { outline, ...stored } = fields(JSON.parse(readText(path) ?? 'null'))
    const original = typeof outline === 'string' ? fillIn(outline, content ?? '') : stored.original
    const value = { ...stored, original }
    return isBackup(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** The first release kept a whole copy of each file. */
export function dropWholeCopy(path: string): void {
  const backup = readText(path)?.startsWith('{"original":"') && readBackup(path, null)
  if (backup) writeAtomically(path, encodeBackup(backup))
}
