import { dirname } from 'node:path'
import { wildcard } from '../../../shell/wildcard.ts'
import { foldCase, THIS_PLATFORM } from '../../../system/path-rules.ts'
import { isWithin, pathFrom, toPosix } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { Target } from './targets.ts'

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)/

interface Pathspec {
  /** All that it matches lies here. */
  path: string
  isExcluding: boolean
  matches(file: string): boolean
}

/** The parts of a checkout that git's pathspecs select. Where in doubt, they select more. */
export function targetsOfPathspecs(words: readonly string[], cwd: string, top: string): Target[] {
  const all = words.map((word) => parsePathspec(word, canonical(cwd), top))
  const excluding = all.filter(({ isExcluding }) => isExcluding)
  const including = all.filter(({ isExcluding }) => !isExcluding)
  if (including.length === 0) including.push(parsePathspec('.', top, top))
  return including
    .filter(({ path }) => isWithin(path, top))
    .map(({ path, matches }) => ({
      path,
      affects: (file) => matches(file) && !excluding.some((each) => each.matches(file)),
    }))
}

function parsePathspec(word: string, cwd: string, top: string): Pathspec {
  const [prefix = '', long = '', short = ''] = MAGIC.exec(word) ?? []
  const magic = long.split(',')
  const base = magic.includes('top') || short.includes('/') ? top : cwd
  const isExcluding = magic.includes('exclude') || /[!^]/.test(short)
  const pattern = pathFrom(base, word.slice(prefix.length))
  const ignoresCase = magic.includes('icase')
  const fold = (path: string): string =>
    (ignoresCase ? foldCase : THIS_PLATFORM.fold)(toPosix(path))

  // The names of the folders above the pattern are not part of it.
  let fixed = pattern
  while (!isWithin(base, fixed) && /[*?[]/.test(fixed.slice(base.length))) fixed = dirname(fixed)
  const rest = fold(pattern).slice(fold(fixed).length)
  const fits = wildcard(isExcluding ? rest : rest.replaceAll('**/', '*'))
  const isGlob = rest !== '' && !magic.includes('literal')
  const matches = (file: string): boolean => {
    const name = fold(file)
    if (`${name}/`.startsWith(`${fold(pattern)}/`)) return true
    if (!isGlob || !name.startsWith(fold(fixed))) return false
    const names = name.slice(fold(fixed).length).split('/')
    return names.some((_, at) => fits(names.slice(0, at + 1).join('/')))
  }
  if (ignoresCase) return { path: top, isExcluding, matches }
  const real = canonical(fixed)
  // An absolute path may reach the checkout through a link.
  if (!isWithin(fixed, top) && real !== fixed && isWithin(real, top)) {
    return parsePathspec(prefix + real + rest, cwd, top)
  }
  return { path: fixed, isExcluding, matches }
}
