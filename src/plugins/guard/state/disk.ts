// The guard's looks at the disk. Each tells a path that is absent from one that cannot be seen.
import { type Dirent, lstatSync, promises, type Stats, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { errorCodeOf, messageOf } from '../../../core/errors.ts'
import { tryStat } from '../../../system/files.ts'
import { THIS_PLATFORM } from '../../../system/path-rules.ts'
import { toPosix } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import { Unchecked } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { perCall } from './per-call.ts'
import { pause } from './time-limit.ts'

const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE']
const DENIED = ['EACCES', 'EPERM']

export interface ReadOptions {
  /** For a command that would be refused what the guard is refused, and so could do no harm there. */
  skipsDenied?: boolean
}

export interface WalkOptions extends ReadOptions {
  enters(folder: string): boolean
}

/** Throws, unless the error means that the command would find nothing at this path. */
export function requireAbsent(path: string, error: unknown, options: ReadOptions = {}): void {
  const code = String(errorCodeOf(error) ?? messageOf(error))
  if (ABSENT.includes(code) || (options.skipsDenied && DENIED.includes(code))) return
  throw new Unchecked(`${path} could not be read (${code})`, { cause: error })
}

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    requireAbsent(path, error)
    return undefined
  }
}

/** True also where the guard may not look, since the command may have rights that it lacks. */
export function mayBeFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false
  } catch (error) {
    return !ABSENT.includes(String(errorCodeOf(error)))
  }
}

/** False also where the guard may not look. */
export function isFolder(path: string): boolean {
  return isAbsolute(path) && tryStat(path)?.isDirectory() === true
}

export async function* entriesOf(
  folder: string,
  context: GuardContext,
  options?: ReadOptions,
): AsyncGenerator<Dirent> {
  const entries = await promises.readdir(folder, { withFileTypes: true }).catch((error) => {
    requireAbsent(folder, error, options)
    return []
  })
  for (const entry of entries) {
    await pause(context, folder)
    yield entry
  }
}

/** All that lies below a folder, nearest first. Links are not followed. */
export async function* walk(
  top: string,
  context: GuardContext,
  options: WalkOptions,
): AsyncGenerator<{ path: string; entry: Dirent }> {
  const folders = [top]
  for (const folder of folders) {
    for await (const entry of entriesOf(folder, context, options)) {
      const path = join(folder, entry.name)
      if (entry.isDirectory() && options.enters(path)) folders.push(path)
      yield { path, entry }
    }
  }
}

export const realPathOf = perCall((_, path: string) => canonical(path))

/**
 * Resolves links as `rm` does: not the last part of the path, unless a slash follows it. Names are
 * spelt as they are on the disk.
 */
export function resolveParentLinks(path: string, context: GuardContext): string {
  if (/\/\.{0,2}$/.test(toPosix(path))) return canonical(path)
  const whole = join(realPathOf(context, dirname(path)), basename(path))
  const mayBeRespelt = THIS_PLATFORM.ignoresCase && !statsOf(whole)?.isSymbolicLink()
  return mayBeRespelt ? canonical(whole) : whole
}
