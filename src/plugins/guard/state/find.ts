import { basename, dirname, relative } from 'node:path'
import { wildcard } from '../../../shell/wildcard.ts'
import { isJunk } from '../../../system/generated.ts'
import { isSamePath, isWithin, toPosix } from '../../../system/paths.ts'
import { Unchecked } from '../loss.ts'
import { statsOf } from './disk.ts'

/** A `find` command line: where it starts, and which paths it acts on. */
export interface FindCommand {
  roots: { value: string; position: number }[]
  /** It selects only caches and temporary files, so where it looks does not matter. */
  isForJunk: boolean
  /** Whether it acts on `path` or a parent of it. `written` is `root` as the command spells it. */
  reaches(path: string, root: string, written: string): boolean
}

interface Visit {
  path: string
  shown: string
  isActedOn?: boolean
  isPruned?: boolean
}

/** Undefined where only find itself could tell, as for an age. */
type Test = (visit: Visit) => boolean | undefined

const EXECUTORS = ['-exec', '-execdir', '-ok', '-okdir']
const WITH_VALUE =
  /^-(m(ax|in)depth|[acm](time|min)|newer.*|size|user|group|perm|i?regex|regextype|links|inum|printf)$/
const DELETERS = /(^|[\s/])(rm|unlink|shred|rimraf|truncate)(\s|$)/
/** The tests are parsed by recursion. */
const MOST_WORDS = 2000

export function findDeletes(args: readonly string[]): boolean {
  const start = args.findIndex((word) => EXECUTORS.includes(word))
  return args.includes('-delete') || (start >= 0 && deletes(args.slice(start + 1)))
}

function deletes(words: readonly string[]): boolean {
  return (
    words[0] !== 'git' &&
    words[0] !== 'grep' &&
    words[0] !== 'echo' &&
    DELETERS.test(words.join(' '))
  )
}

export function parseFind(args: readonly string[]): FindCommand {
  const start = args.findIndex((word) => !/^-[HLPEx]$/.test(word))
  const found = args.findIndex((word, position) => position >= start && /^[-(!]/.test(word))
  const end = found < 0 ? args.length : found
  const roots = args.slice(start, end).map((value, index) => ({ value, position: start + index }))
  const words = args.slice(end)
  if (words.length > MOST_WORDS) throw new Unchecked('its `find` has too many tests to follow')
  const valuesAfter = (name: RegExp): string[] =>
    words.filter((_, index) => name.test(words[index - 1] ?? ''))
  const [minDepth = 0] = valuesAfter(/^-mindepth$/).map(Number)
  const [maxDepth = Number.POSITIVE_INFINITY] = valuesAfter(/^-maxdepth$/).map(Number)
  const names = valuesAfter(/^-i?name$/)
  const negated = valuesAfter(/^(!|-not)$/)
  const isForEmpty = words.includes('-empty') && !negated.includes('-empty')
  const isByName = names.length > 0 && !negated.some((word) => word.endsWith('name'))
  const hasAction = findDeletes(words) || words.some((word) => word.startsWith('-print'))
  const isDeletingOnly = words.includes('-delete')
  const test = parse([...words], findDeletes(words))

  return {
    roots: roots.length > 0 ? roots : [{ value: '.', position: -1 }],
    isForJunk: isForEmpty || (isByName && names.every(isJunk)),
    reaches(path, root, written) {
      const trail = [path]
      for (let step = path; !isSamePath(step, root) && isWithin(step, root); step = dirname(step)) {
        trail.unshift(dirname(step))
      }
      for (const [depth, step] of trail.entries()) {
        if (depth > maxDepth) return false
        if (depth < minDepth) continue
        const shown =
          depth === 0 ? written : `${written.replace(/\/$/, '')}/${toPosix(relative(root, step))}`
        const visit: Visit = { path: step, shown }
        const isMatch = test(visit) !== false
        // `-delete` leaves a folder that still holds something.
        const affectsPath = step === path || !isDeletingOnly
        if (affectsPath && (hasAction ? visit.isActedOn : isMatch)) return true
        if (visit.isPruned) return false
      }
      return false
    },
  }
}

/** Consumes `words`. The action that counts is deleting, or printing if nothing deletes. */
function parse(words: string[], isDeleting: boolean): Test {
  const marking =
    (mark: 'isActedOn' | 'isPruned'): Test =>
    (visit) => {
      visit[mark] = true
      return true
    }

  function either(): Test {
    const left = both()
    if (words[0] !== '-o' && words[0] !== '-or') return left
    words.shift()
    const right = either()
    return (visit) => {
      const first = left(visit)
      if (first) return true
      const second = right(visit)
      return second === false ? first : second
    }
  }

  function both(): Test {
    const tests: Test[] = []
    while (words.length > 0 && !['-o', '-or', ')'].includes(words[0] ?? '')) tests.push(single())
    return (visit) => {
      let result: boolean | undefined = true
      for (const test of tests) {
        const outcome = test(visit)
        if (outcome === false) return false
        if (outcome === undefined) result = undefined
      }
      return result
    }
  }

  function single(): Test {
    const word = words.shift() ?? ''
    if (word === '(') {
      const group = either()
      words.shift()
      return group
    }
    if (word === '!' || word === '-not') {
      const test = single()
      return (visit) => {
        const outcome = test(visit)
        return outcome === undefined ? undefined : !outcome
      }
    }
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const fold = (text: string): string => (word.startsWith('-i') ? text.toLowerCase() : text)
      const fits = wildcard(fold(words.shift() ?? ''))
      return ({ shown }) => fits(fold(/^-i?name$/.test(word) ? basename(shown) : shown))
    }
    if (word === '-type') {
      const types = words.shift() ?? ''
      return ({ path }) => types.includes(statsOf(path)?.isDirectory() ? 'd' : 'f')
    }
    if (EXECUTORS.includes(word)) {
      const end = words.findIndex((next) => next === ';' || next === '+')
      const run = words.splice(0, end < 0 ? words.length : end + 1)
      return deletes(run) ? marking('isActedOn') : () => undefined
    }
    if (WITH_VALUE.test(word)) {
      words.shift()
      return () => word.endsWith('depth') || undefined
    }
    if (word === '-prune') return marking('isPruned')
    if (word === '-delete' || (!isDeleting && word.startsWith('-print'))) {
      return marking('isActedOn')
    }
    return () => word !== '-empty'
  }

  return either()
}
