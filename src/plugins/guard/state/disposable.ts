import { dirname, isAbsolute, relative } from 'node:path'
import { starWildcard } from '../../../shell/wildcard.ts'
import { THIS_PLATFORM } from '../../../system/path-rules.ts'
import { isWithin, toPosix } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { perCall } from './per-call.ts'
import { landmarksOf } from './places.ts'

/** Whether `guard.disposable` names this real path, or a folder around it. */
export function isDisposablePath(path: string, context: GuardContext): boolean {
  return matchersOf(context).some((matches) => matches(path))
}

export function isDisposableDatabase(name: string, { settings }: GuardContext): boolean {
  return settings.disposable.some((pattern) => starWildcard(pattern)(name))
}

/** A relative pattern counts only inside the project: at any depth if it is a bare name. */
const matchersOf = perCall((context) =>
  context.settings.disposable.map((written) => {
    const { home, worktree } = landmarksOf(context)
    const pattern = toPosix(written)
      .replace(/^~(?=\/)/, () => toPosix(home))
      .replace(/\/(\*\*)?$/, '')
    if (isAbsolute(pattern)) return within(canonical(pattern))
    const isBare = !pattern.replace(/^\*\*\//, '').includes('/')
    const inner = pattern.replace(/^(\.|\*\*)\//, '')
    const isAnyDepth = isBare || pattern.startsWith('**/')
    const choices = [`/${inner}`, ...(isAnyDepth ? [`*/${inner}`] : [])].map(within)
    return (path: string): boolean =>
      isWithin(dirname(path), worktree) &&
      choices.some((matches) => matches(`/${relative(worktree, path)}`))
  }),
)

function within(pattern: string): (path: string) => boolean {
  const spelt = (text: string): string => THIS_PLATFORM.fold(toPosix(text))
  const matches = starWildcard(`${spelt(pattern).replaceAll('**/', '*')}/*`)
  return (path) => matches(`${spelt(path)}/`)
}
