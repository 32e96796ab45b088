import { posix, win32 } from 'node:path'
import type { Finding } from './finding.ts'

/** All that the rules see of the disk. Paths start at the checked folder, which is `.`. */
export interface Folder {
  files: ReadonlyMap<string, { isExecutable: boolean }>
  folders: ReadonlySet<string>
  /** A listed file's bytes, or why they cannot be had. */
  read(file: string): Uint8Array | Finding
}

/** A running check. It yields its findings, and may also return what it has read. */
export type Checking<Result = void> = Generator<Finding, Result>

export function* readBytes(
  folder: Pick<Folder, 'read'>,
  file: string,
): Checking<Uint8Array | undefined> {
  const content = folder.read(file)
  if (content instanceof Uint8Array) return content
  yield content
  return undefined
}

/** Where a path leads from `root`, or undefined if on some system that is outside it. */
export function resolveInside(root: string, path: string): string | undefined {
  if (win32.parse(path).root !== '' || /^[~$]|\\/.test(path)) return undefined
  if (posix.normalize(path).split('/')[0] === '..') return undefined
  return posix.join(root, path, '.').replace(/\/$/, '')
}

/** The folder in which `file` lies at one of the given paths. Many disks ignore case, so this does. */
export function locate(
  file: string,
  paths: readonly string[],
): { root: string; rank: number } | undefined {
  const folded = `/${file}`.toLowerCase()
  const rank = paths.findIndex((path) => folded.endsWith(`/${path}`))
  const path = paths[rank]
  if (path === undefined) return undefined
  return { root: file.slice(0, -path.length - 1) || '.', rank }
}
