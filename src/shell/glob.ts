import { type Dirent, existsSync } from 'node:fs'
import { join } from 'node:path'
import { tryStat } from '../system/files.ts'
import { THIS_PLATFORM } from '../system/path-rules.ts'
import { pathFrom, toPosix } from '../system/paths.ts'
import { wildcard } from './wildcard.ts'

const WILDCARD = /[*?[]/

export interface GlobOptions {
  /** Reads a folder. The caller decides how long that may go on, and what a failure means. */
  list(folder: string): AsyncIterable<Dirent>
  /** A wildcard matches a leading dot too, as under bash's `dotglob`. */
  matchesDots?: boolean
}

/**
 * The absolute paths that a shell could match. A final slash keeps only folders. `**` reaches any
 * depth, as it does in zsh and under bash's `globstar`.
 */
export function expandGlob(
  pattern: string,
  cwd: string,
  { list, matchesDots = false }: GlobOptions,
): AsyncIterable<string> {
  const segments = toPosix(pattern).split('/')

  async function* descend(path: string, depth: number): AsyncGenerator<string> {
    const segment = segments[depth]
    if (segment === undefined) {
      yield path
    } else if (segment === '') {
      if (tryStat(path)?.isDirectory()) yield* descend(path, depth + 1)
    } else if (!WILDCARD.test(segment)) {
      if (existsSync(join(path, segment))) yield* descend(join(path, segment), depth + 1)
    } else {
      yield* matchIn(path, segment, depth)
    }
  }

  async function* matchIn(folder: string, segment: string, depth: number): AsyncGenerator<string> {
    const isLast = depth === segments.length - 1
    const isDeep = segment === '**'
    const fits = nameMatcher(segment, matchesDots)
    if (isDeep && segments[depth + 1]) yield* descend(folder, depth + 1)
    for await (const entry of list(folder)) {
      if (!fits(entry.name)) continue
      const path = join(folder, entry.name)
      const goesDeeper = isDeep && entry.isDirectory()
      if (isLast) {
        yield path
      } else if (!entry.isFile() && !(goesDeeper && segments[depth + 1])) {
        yield* descend(path, depth + 1)
      }
      if (goesDeeper) yield* matchIn(path, segment, depth)
    }
  }

  const found = segments.findIndex((segment) => WILDCARD.test(segment))
  const fixed = found < 0 ? segments.length : found
  const start = fixed === 0 ? cwd : pathFrom(cwd, `${segments.slice(0, fixed).join('/')}/`)
  return descend(start, fixed)
}

/** Where names ignore case, some shells' patterns do too, so either kind of match counts. */
function nameMatcher(segment: string, matchesDots: boolean): (name: string) => boolean {
  const { fold, ignoresCase } = THIS_PLATFORM
  const fits = wildcard(segment)
  const fitsFolded = wildcard(fold(segment))
  return (name) => {
    if (name.startsWith('.') && !matchesDots && !segment.startsWith('.')) return false
    return fits(name) || (ignoresCase && fitsFolded(fold(name)))
  }
}
