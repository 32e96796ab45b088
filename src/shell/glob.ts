import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { entriesIn } from '../system/files.ts'
import { wildcard } from './wildcard.ts'

/** How many folders one pattern may list, however few of their entries match. */
const MAX_FOLDERS = 2000
const WILDCARD = /[*?[]/

/**
 * The absolute paths that bash would match, at most `limit` of them, in order. As in bash,
 * only a literal dot matches a leading dot, `**` is `*`, and a final slash keeps only folders.
 */
export function expandGlob(pattern: string, cwd: string, limit: number): string[] {
  const segments = pattern.split('/')
  const matches: string[] = []
  let foldersLeft = MAX_FOLDERS

  function descend(path: string, depth: number): void {
    if (matches.length >= limit) return
    const segment = segments[depth]
    if (segment === undefined) {
      matches.push(resolve(path))
    } else if (!WILDCARD.test(segment)) {
      if (existsSync(`${path}/${segment}`)) descend(`${path}/${segment}`, depth + 1)
    } else if (foldersLeft-- > 0) {
      const names = entriesIn(path)
        .map(({ name }) => name)
        .filter(nameMatcher(segment))
      for (const name of names.sort()) descend(`${path}/${name}`, depth + 1)
    }
  }

  descend(pattern.startsWith('/') ? '/' : cwd, 0)
  return matches
}

function nameMatcher(segment: string): (name: string) => boolean {
  const fits = wildcard(segment)
  return (name) => (segment.startsWith('.') || !name.startsWith('.')) && fits(name)
}
