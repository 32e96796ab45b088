import { isUtf8 } from 'node:buffer'
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { errorCodeOf, messageOf, UserError } from '../core/errors.ts'
import type { Content } from './format.ts'

const MAX_MEGABYTES = 64

/** Turns a failure of the file system into an error that names the file and a remedy. */
export function explainFileErrors<T>(verb: string, file: string, action: () => T): T {
  try {
    return action()
  } catch (error) {
    if (errorCodeOf(error) === undefined) throw error
    throw new UserError(
      `Cannot ${verb} ${file} (${messageOf(error)}). Check the path and its permissions, then run the command again.`,
    )
  }
}

/** The file that a write to `path` would change. It follows every link, even a dangling one. */
export function resolveTarget(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (errorCodeOf(error) !== 'ENOENT' || dirname(path) === path) throw error
  }
  const folder = resolveTarget(dirname(path))
  const entry = join(folder, basename(path))
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? resolveTarget(resolve(folder, readlinkSync(entry))) : entry
}

/** The exact text of the file, with its byte order mark. */
export function readSettingsFile(file: string): Content {
  return explainFileErrors('read', file, () => {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return null
    if (!stats.isFile()) throw new UserError(`${file} is not a regular file. Move it aside.`)
    if (stats.size > MAX_MEGABYTES * 2 ** 20) {
      throw new UserError(`${file} is over ${MAX_MEGABYTES} MB. Trim it or move it aside.`)
    }
    const bytes = readFileSync(file)
    if (!isUtf8(bytes)) throw new UserError(`${file} is not UTF-8. Save it as UTF-8.`)
    return bytes.toString()
  })
}

/** The folders that writing `target` would create, innermost first. */
export function missingFolders(target: string): string[] {
  const folder = dirname(target)
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)]
}

export function readMode(target: string): number | undefined {
  const stats = statSync(target, { throwIfNoEntry: false })
  return stats && stats.mode & 0o7777
}

/** A rename would replace a read-only file without complaint, so its mode is checked here. */
export function assertWritable(file: string, target: string): void {
  const mode = readMode(target)
  if (mode !== undefined && (mode & constants.S_IWUSR) === 0) {
    throw new UserError(`${file} is read-only. Make it writable, then run the command again.`)
  }
  explainFileErrors('write', file, () => {
    if (mode !== undefined) accessSync(target, constants.W_OK)
    accessSync(dirname(missingFolders(target).at(-1) ?? target), constants.W_OK)
  })
}
