import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
} from 'node:fs'
import { join } from 'node:path'
import QuickLRU from 'quick-lru'
import { UserError } from '../core/errors.ts'
import { EXCLUDED_NAMES, isPortableName } from './names.ts'

const MOST_FILES = 10_000
const MOST_BYTES = 256 * 1024 * 1024
const MOST_REMEMBERED = 25_000
/** A file changed this recently could change again without its times showing it. */
const SETTLED_MS = 20

const FAULTS = {
  symlink: 'is a link. Put the file itself there',
  'special-file': 'is not a regular file. Remove it',
  'non-utf8-name': 'has a name that is not UTF-8. Rename it',
  'invalid-name': 'has a name that is not the same on every system. Rename it',
  'case-collision': 'differs from another name only in case or accents. Rename one',
  'extra-entry': 'was not among the hashed files',
  'too-large': 'takes the tree past 10,000 files or 256 MiB. Trim it',
} as const

class TreeError extends UserError {
  readonly fault: keyof typeof FAULTS

  constructor(fault: keyof typeof FAULTS, path: string) {
    super(`${JSON.stringify(path)} ${FAULTS[fault]} (${fault}).`)
    this.fault = fault
  }
}

/** Each file's path, with `/` between its parts, and the SHA-256 of its content. */
export type Hashes = Map<string, string>

export interface Tree {
  digest: string
  hashes: Hashes
  /** The very bytes that were hashed. */
  contents: Map<string, Buffer>
}

export function sha256(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex')
}

export function linesOf(hashes: Hashes): string[] {
  const sorted = [...hashes].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
  return sorted.map(([path, hash]) => `${path}\0sha256:${hash}\n`)
}

function digestOf(hashes: Hashes): string {
  return `sha256:${sha256(linesOf(hashes).join(''))}`
}

export function sameDigest(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && one.toLowerCase() === other?.toLowerCase()
}

/** Reads every file once, so that what is shown, hashed and copied cannot differ. */
export function readTree(root: string): Tree {
  const contents = new Map<string, Buffer>()
  let room = MOST_BYTES
  for (const path of listFiles(root, false)) {
    const bytes = readMember(join(root, path), room)
    room -= bytes.length
    contents.set(path, bytes)
  }
  return treeOf(contents)
}

export function treeOf(contents: Map<string, Buffer>): Tree {
  const hashes = new Map([...contents].map(([path, bytes]) => [path, sha256(bytes)]))
  return { digest: digestOf(hashes), hashes, contents }
}

const remembered = new QuickLRU<string, { stamp: string; hash: string }>({
  maxSize: MOST_REMEMBERED,
})

/** Whether a folder holds just these files. One with the same size, inode and ctime is not reread. */
export function holdsExactly(root: string, hashes: Hashes, { isSnapshot = false } = {}): boolean {
  try {
    const paths = listFiles(root, isSnapshot)
    return (
      paths.length === hashes.size &&
      paths.every((path) => hashes.has(path) && hashes.get(path) === hashOf(`${root}/${path}`))
    )
  } catch {
    return false
  }
}

function hashOf(file: string): string {
  const { size, ino, ctimeMs } = lstatSync(file)
  const stamp = `${size}:${ino}:${ctimeMs}`
  const known = remembered.get(file)
  if (known?.stamp === stamp) return known.hash
  const hash = sha256(readMember(file, MOST_BYTES))
  if (Date.now() - ctimeMs > SETTLED_MS) remembered.set(file, { stamp, hash })
  return hash
}

/** Checked through the descriptor, since a link or a pipe may have taken its place since the listing. */
function readMember(file: string, room: number): Buffer {
  const descriptor = openSync(
    file,
    constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  )
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) throw new TreeError('special-file', file)
    if (stats.size > room) throw new TreeError('too-large', file)
    return readFileSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function listFiles(root: string, isSnapshot: boolean): string[] {
  if (lstatSync(root).isSymbolicLink()) throw new TreeError('symlink', root)
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    const seen = new Set<string>()
    for (const entry of entriesOf(join(root, folder))) {
      const { name } = entry
      const path = folder + name
      if (EXCLUDED_NAMES.includes(name) || (name.endsWith('.pyc') && !entry.isDirectory())) {
        if (isSnapshot) throw new TreeError('extra-entry', path)
        continue
      }
      if (entry.isSymbolicLink()) throw new TreeError('symlink', path)
      if (!entry.isDirectory() && !entry.isFile()) throw new TreeError('special-file', path)
      if (!isPortableName(name)) throw new TreeError('invalid-name', path)
      const folded = name.normalize().toLowerCase()
      if (seen.has(folded)) throw new TreeError('case-collision', path)
      seen.add(folded)
      if (entry.isDirectory()) folders.push(`${path}/`)
      else files.push(path)
      if (files.length > MOST_FILES || folders.length > MOST_FILES) {
        throw new TreeError('too-large', path)
      }
    }
  }
  return files
}

function entriesOf(folder: string): Dirent[] {
  const entries = readdirSync(folder, { withFileTypes: true })
  const suspect = entries.find(({ name }) => name.includes('\ufffd'))
  if (suspect && !readdirSync(folder, 'buffer').every((name) => isUtf8(name))) {
    throw new TreeError('non-utf8-name', join(folder, suspect.name))
  }
  return entries
}
