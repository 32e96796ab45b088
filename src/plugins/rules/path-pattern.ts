import { homedir } from 'node:os'
import { relative } from 'node:path'
import { starWildcard, wildcard } from '../../shell/wildcard.ts'
import { THIS_PLATFORM } from '../../system/path-rules.ts'
import { isWithin, toPosix } from '../../system/paths.ts'

const MOST_ALTERNATIVES = 64
const BRACES = /\{([^{}]*,[^{}]*)\}/

/** A path, split into its names. */
export interface SplitPath {
  fromRoot: string[]
  /** Absent outside the checkout. */
  fromCheckout?: string[]
}

export type PathPattern = (path: SplitPath) => boolean

type Segment = '**' | ((name: string) => boolean)

/** As in .gitignore: a bare name is found at any depth, and a folder stands for all that it holds. */
export function pathPattern(text: string): PathPattern {
  if (text.startsWith('!') || text.split('/').includes('..')) {
    throw new Error('its path can neither start with ! nor have .. in it')
  }
  const patterns = expandBraces(text).map(compile)
  return (path) => patterns.some((matches) => matches(path))
}

export function splitPath(path: string, worktree: string): SplitPath {
  const fromCheckout = isWithin(path, worktree) ? namesOf(relative(worktree, path)) : undefined
  return { fromRoot: namesOf(path), fromCheckout }
}

function compile(text: string): PathPattern {
  const pattern = toPosix(text.replace(/^~(?=\/|$)/, () => homedir()))
  const isAnywhere = !/\/./.test(pattern) || pattern.startsWith('**/')
  const segments = [...(isAnywhere ? ['**'] : []), ...namesOf(pattern)].map(segmentOf)
  if (isAnywhere) return ({ fromRoot, fromCheckout }) => covers(segments, fromCheckout ?? fromRoot)
  const mayBeAbsolute = pattern.startsWith('/')
  return ({ fromRoot, fromCheckout }) =>
    (mayBeAbsolute && covers(segments, fromRoot)) ||
    (fromCheckout !== undefined && covers(segments, fromCheckout))
}

/** Brackets are a set of characters, or a part of the name as in `app/[id]`. */
function segmentOf(name: string): Segment {
  if (name === '**') return name
  const fits = wildcard(name)
  if (!name.includes('[')) return fits
  const fitsLiterally = starWildcard(name)
  return (each) => fits(each) || fitsLiterally(each)
}

/** Whether the segments match these names, or the first of them. It never backtracks. */
function covers(segments: readonly Segment[], names: readonly string[]): boolean {
  let reached = [0]
  for (const segment of segments) {
    const [first] = reached
    if (first === undefined) return false
    reached =
      segment === '**'
        ? [...names.keys(), names.length].slice(first)
        : reached.filter((at) => at < names.length && segment(names[at] ?? '')).map((at) => at + 1)
  }
  return reached.length > 0
}

function namesOf(path: string): string[] {
  const names = THIS_PLATFORM.fold(toPosix(path)).split('/')
  return names.filter((name) => name !== '' && name !== '.')
}

function expandBraces(text: string): string[] {
  let patterns = [text]
  while (patterns.some((pattern) => BRACES.test(pattern))) {
    patterns = patterns.flatMap((pattern) => {
      const choices = pattern.match(BRACES)?.[1]?.split(',')
      return choices?.map((choice) => pattern.replace(BRACES, () => choice)) ?? pattern
    })
    if (patterns.length > MOST_ALTERNATIVES) {
      throw new Error(`its path's braces stand for more than ${MOST_ALTERNATIVES} patterns`)
    }
  }
  return patterns
}
