import { createHash } from 'node:crypto'
import { constants } from 'node:fs'

/** What was at a path at one moment. */
export interface Version {
  /** The type and the permissions, as `lstat` gives them. */
  mode: number
  /** The hash of a file's bytes or of a link's target. Empty for a folder. Else see `omitted`. */
  content: string
}

/** What `lstat` says of a path. While that stays the same, so does its content. */
export interface Stamp {
  mode: number
  ctimeMs: number
  size: number
  ino: number
}

/** Paths that a checkpoint does not look into. It notes only that they are there. */
const SKIPS = {
  generated: 'a tool makes it again',
  history: 'it holds version control history',
  checkout: 'it is a checkout of its own',
  off: 'Belay is switched off there',
  crowded: 'it holds too much to copy',
  closed: 'it could not be listed',
}

/** Files that are watched for changes, but whose bytes were not read. */
const UNREAD = {
  large: 'it is over checkpoints.max_file_mb',
  unreadable: 'it could not be read',
  pending: 'there was no time to copy it',
}

export type Skip = keyof typeof SKIPS
export type Omission = Skip | keyof typeof UNREAD

/** The content of a version that has no hash. `detail` tells one such version from the next. */
export function omitted(why: Omission, detail = ''): string {
  return `!${why} ${detail}`
}

export function omissionOf(version: Version | undefined): Omission | undefined {
  if (!version?.content.startsWith('!')) return undefined
  return version.content.slice(1, version.content.indexOf(' ')) as Omission
}

export function skipOf(version: Version | undefined): Skip | undefined {
  const omission = omissionOf(version)
  return omission && omission in SKIPS ? (omission as Skip) : undefined
}

/** Why a version has no copy, to follow "because". */
export function whyNoCopy(version: Version): string {
  const omission = omissionOf(version)
  return omission ? { ...SKIPS, ...UNREAD }[omission] : 'there was no room for it'
}

export function isFolder(version: Pick<Version, 'mode'> | undefined): boolean {
  return typeOf(version) === constants.S_IFDIR
}

export function isFile(version: Pick<Version, 'mode'> | undefined): boolean {
  return typeOf(version) === constants.S_IFREG
}

export function isLink(version: Pick<Version, 'mode'> | undefined): boolean {
  return typeOf(version) === constants.S_IFLNK
}

export function typeOf(version: Pick<Version, 'mode'> | undefined): number | undefined {
  return version && version.mode & constants.S_IFMT
}

export function isSameVersion(one: Version | undefined, other: Version | undefined): boolean {
  return one?.mode === other?.mode && one?.content === other?.content
}

export function isSameStamp(one: Stamp, other: Stamp): boolean {
  const isSameFile = one.ino === other.ino && one.mode === other.mode
  return isSameFile && one.ctimeMs === other.ctimeMs && one.size === other.size
}

/** Git's own name for these bytes, so that a version can be looked for in a commit. */
export function hashOf(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}
