import { posix } from 'node:path'

/**
 * How a platform spells paths and compares names. Code that takes these as a parameter works on
 * POSIX paths, in which a Windows drive is a folder as it is in Git Bash: `/c/proj`.
 */
export interface PathRules {
  separator: '/' | '\\'
  ignoresCase: boolean
  /** Takes any spelling that the platform knows, absolute or relative. */
  toPosix(path: string): string
  /** The spelling that Node and git take. */
  toNative(path: string): string
  /** Gives the same text for all spellings of one name. */
  fold(name: string): string
}

const unchanged = (text: string): string => text

export function foldCase(name: string): string {
  return name.normalize().toLowerCase()
}

export const LINUX: PathRules = {
  separator: '/',
  ignoresCase: false,
  toPosix: unchanged,
  toNative: unchanged,
  fold: unchanged,
}

/** Its default file system ignores both case and Unicode form. */
export const MACOS: PathRules = { ...LINUX, ignoresCase: true, fold: foldCase }

export const WINDOWS: PathRules = {
  separator: '\\',
  ignoresCase: true,
  toPosix: (path) =>
    path
      .replaceAll('\\', '/')
      .replace(/^\/\/[?.]\/UNC\/|^\/\/(?![?./])/i, '/UNC/')
      .replace(/^(?:\/\/[?.]\/|\/)?([a-z]):(?=\/|$)/i, '/$1')
      .replace(/^\/[A-Z](?=\/|$)/, (drive) => drive.toLowerCase()),
  toNative(path) {
    const rooted = path
      .replace(/^\/UNC\//, '//')
      .replace(/^\/([a-z])(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`)
    // What lies on no drive is Git Bash's own, such as `/dev/null`.
    return rooted === path ? path : rooted.replaceAll('/', '\\')
  },
  fold: (name) => name.toLowerCase(),
}

const BY_PLATFORM: Partial<Record<NodeJS.Platform, PathRules>> = { darwin: MACOS, win32: WINDOWS }

export const THIS_PLATFORM: PathRules = BY_PLATFORM[process.platform] ?? LINUX

/** The absolute, native path that `path` names when it is written in the folder `cwd`. */
export function resolvePath({ toPosix, toNative }: PathRules, cwd: string, path: string): string {
  return toNative(posix.resolve('/', toPosix(cwd), toPosix(path)))
}
