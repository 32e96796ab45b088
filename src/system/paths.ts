import { type PathRules, resolvePath, THIS_PLATFORM } from './path-rules.ts'

/** Whether `path` is `folder` or lies below it. Both must be absolute and normalized. */
export function isWithin(path: string, folder: string, rules: PathRules = THIS_PLATFORM): boolean {
  const { fold, separator } = rules
  const inner = fold(path)
  const outer = fold(folder)
  return inner === outer || inner.startsWith(outer.endsWith(separator) ? outer : outer + separator)
}

/** Both must be absolute and normalized. */
export function isSamePath(one: string, other: string): boolean {
  return THIS_PLATFORM.fold(one) === THIS_PLATFORM.fold(other)
}

/** The absolute path that a command's word names in the folder `cwd`. */
export function pathFrom(cwd: string, word: string): string {
  return resolvePath(THIS_PLATFORM, cwd, word)
}

/** With slashes between its names, as patterns and git write a path. */
export function toPosix(path: string): string {
  return THIS_PLATFORM.toPosix(path)
}
