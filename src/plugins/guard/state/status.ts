import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { readText } from '../../../system/files.ts'
import type { Scene } from '../rule.ts'
import { askGit, withoutFilters } from './ask-git.ts'

/** Where a file has content that no commit holds. */
export type Standing = 'staged' | 'unstaged' | 'conflicted' | 'untracked' | 'ignored'

export interface Change {
  path: string
  standing: Standing
}

/** Past this many, one look at everything is cheaper, and fits on a command line. */
const MOST_PATHSPECS = 200

const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignored=matching',
  // Git would enter a submodule under that submodule's own settings.
  '--ignore-submodules=all',
]

/** What is uncommitted in a checkout. Pathspecs count from `cwd`. An ignored folder is one entry. */
export async function changesIn(
  scene: Scene,
  top: string,
  pathspecs: readonly string[] = [],
  cwd: string = top,
): Promise<Change[]> {
  const filtersOff = await withoutFilters(scene, top)
  const limits = pathspecs.length > MOST_PATHSPECS ? [] : pathspecs
  const answer = await askGit(scene, cwd, [...filtersOff, ...STATUS, '--', ...limits])
  return answer.split('\0').flatMap((entry) => {
    const path = resolve(top, entry.slice(3))
    return standingsOf(entry.slice(0, 2)).map((standing) => ({ path, standing }))
  })
}

/** A file that has only been deleted has no standing: bringing it back loses nothing. */
function standingsOf(code: string): Standing[] {
  if (code === '??') return ['untracked']
  if (code === '!!') return ['ignored']
  if (/U|AA/.test(code)) return ['conflicted']
  const standings: Standing[] = []
  if (/^[MAT]/.test(code)) standings.push('staged')
  if (/[MAT]$/.test(code)) standings.push('unstaged')
  return standings
}

/** The submodules that are checked out directly in a checkout. */
export function submodulesOf(top: string): string[] {
  const declared = readText(join(top, '.gitmodules'))?.matchAll(/^[ \t]*path[ \t]*=(.+)/gm) ?? []
  return [...declared]
    .map(([, path = '']) => resolve(top, path.trim().replaceAll('"', '')))
    .filter((path) => path.startsWith(join(top, '/')) && existsSync(join(path, '.git')))
}
