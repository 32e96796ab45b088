import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { readText } from '../../../system/files.ts'
import type { GuardContext } from '../rule.ts'
import { askGit, withoutFilters } from './ask-git.ts'

/** The ways in which a file can have uncommitted content. */
export type FileStatus = 'staged' | 'unstaged' | 'conflicted' | 'untracked' | 'ignored'

export interface Change {
  path: string
  status: FileStatus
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
  context: GuardContext,
  top: string,
  pathspecs: readonly string[] = [],
  cwd: string = top,
): Promise<Change[]> {
  const filtersOff = await withoutFilters(context, top)
  const limits = pathspecs.length > MOST_PATHSPECS ? [] : pathspecs
  const answer = await askGit(context, cwd, [...filtersOff, ...STATUS, '--', ...limits])
  return answer.split('\0').flatMap((entry) => {
    const path = resolve(top, entry.slice(3))
    return parseStatusCode(entry.slice(0, 2)).map((status) => ({ path, status }))
  })
}

/** A file that has only been deleted gets no status, since restoring it loses nothing. */
function parseStatusCode(code: string): FileStatus[] {
  if (code === '??') return ['untracked']
  if (code === '!!') return ['ignored']
  if (/U|AA/.test(code)) return ['conflicted']
  const statuses: FileStatus[] = []
  if (/^[MAT]/.test(code)) statuses.push('staged')
  if (/[MAT]$/.test(code)) statuses.push('unstaged')
  return statuses
}

/** The submodules that are checked out directly in a checkout. */
export function submodulesOf(top: string): string[] {
  const declared = readText(join(top, '.gitmodules'))?.matchAll(/^[ \t]*path[ \t]*=(.+)/gm) ?? []
  return [...declared]
    .map(([, path = '']) => resolve(top, path.trim().replaceAll('"', '')))
    .filter((path) => path.startsWith(join(top, '/')) && existsSync(join(path, '.git')))
}
