import { existsSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'

/** How many folders one pattern may list, however few of their entries match. */
const MAX_FOLDERS = 2000
const WILDCARD = /[*?[]/
const TOKEN = /\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]]){0,128}\]|./gs
const CLASSES: Record<string, string> = {
  '[:alnum:]': 'a-zA-Z0-9',
  '[:alpha:]': 'a-zA-Z',
  '[:digit:]': '0-9',
  '[:lower:]': 'a-z',
  '[:upper:]': 'A-Z',
  '[:space:]': ' \t\n',
}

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
      const names = namesIn(path).filter(nameMatcher(segment))
      for (const name of names.sort()) descend(`${path}/${name}`, depth + 1)
    }
  }

  descend(pattern.startsWith('/') ? '/' : cwd, 0)
  return matches
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    // What cannot be listed matches nothing, in the shell too.
    return []
  }
}

function nameMatcher(segment: string): (name: string) => boolean {
  const tokens = segment.match(TOKEN) ?? []
  return (name) => (segment.startsWith('.') || !name.startsWith('.')) && fits(name, tokens)
}

/** Goes back only to the latest star. A regular expression would take exponential time. */
function fits(name: string, tokens: string[]): boolean {
  let next = 0
  let star: { next: number; index: number } | undefined
  for (let index = 0; index < name.length; ) {
    const token = tokens[next++]
    if (token === '*') {
      star = { next, index }
    } else if (token !== undefined && accepts(token, name.charAt(index))) {
      index++
    } else if (star) {
      next = star.next
      index = ++star.index
    } else {
      return false
    }
  }
  return tokens.slice(next).every((token) => token === '*')
}

function accepts(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character
  const isNegated = /^\[[!^]/.test(token)
  const members = token
    .slice(isNegated ? 2 : 1, -1)
    .replace(/\[:[a-z]+:\]/g, (name) => CLASSES[name] ?? '')
  const isMember = [...members.matchAll(/(.)(?:-(.))?/gs)].some(
    ([, low = '', high = low]) => low <= character && character <= high,
  )
  return isMember !== isNegated
}
