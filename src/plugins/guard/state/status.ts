import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { readText } from '../../../system/files.ts'
import { streamGit } from '../../../system/git.ts'
import { THIS_PLATFORM } from '../../../system/path-rules.ts'
import { isWithin, toPosix } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { gitOptions, withoutFilters } from './ask-git.ts'
import { perCall } from './per-call.ts'
import { pause } from './time-limit.ts'

/** The ways in which a file can have uncommitted content. */
export const FILE_STATUSES = [
  'staged',
  'unstaged',
  'conflicted',
  'untracked',
  'ignored',
  // Git has been told not to look at these two kinds, so they may or may not be changed.
  'assume-unchanged',
  'skip-worktree',
] as const

export type FileStatus = (typeof FILE_STATUSES)[number]

export const TRACKED: readonly FileStatus[] = ['staged', 'unstaged']

export interface Change {
  path: string
  /** `unreadable` is a folder that git could not open. */
  status: FileStatus | 'unreadable'
  /** The id of what the index holds for a tracked file. */
  blob?: string
}

/** What is uncommitted in a checkout. An ignored folder is one change. */
export interface Status {
  /** The changes at or below a path, and an ignored folder around it. */
  changesAt(path: string): Iterable<Change>
  /** The folders at the top in which git tracks more than a placeholder such as `.gitkeep`. */
  trackedFolders: ReadonlySet<string>
}

/** A change as git names it, from the top. `key` is the same for all spellings of that name. */
type Entry = Omit<Change, 'path'> & { name: string; key: string }

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignored=matching',
  // Git would enter a submodule under that submodule's own settings.
  '--ignore-submodules=all',
]
const CHANGED = /^1 (.)(.) (?:\S+ ){4}(\S+) (\S+) (.*)/s
const CONFLICTED = /^u (?:\S+ ){9}(.*)/s
const UNOPENED = /could not open directory '(.*)'/g

/**
 * One look at the whole checkout serves the whole line. Given a hundred paths, git takes as long as
 * it does for everything.
 */
export const statusOf = perCall(async (context, top: string): Promise<Status> => {
  const listed: Entry[] = []
  const moved = new Set<string>()
  const trackedFolders = new Set<string>()
  const add: AddEntry = (given, status, blob) => {
    const name = given.endsWith('/') ? given.slice(0, -1) : given
    listed.push({ name, key: THIS_PLATFORM.fold(name), status, blob })
  }
  const readIndex = readRecords(context, top, ['ls-files', '-z', '-v', '--stage'], (record) => {
    const name = record.slice(record.indexOf('\t') + 1)
    const slash = name.indexOf('/')
    if (slash > 0 && name[slash + 1] !== '.') trackedFolders.add(name.slice(0, slash))
    if (record[0] === 'H' || record[0] === 'M') return
    add(name, record[0] === 'h' ? 'assume-unchanged' : 'skip-worktree', record.split(' ')[2])
  })
  const readStatus = withoutFilters(context, top).then((filtersOff) =>
    readRecords(context, top, [...filtersOff, ...STATUS], (record) =>
      parseStatus(record, add, moved),
    ),
  )
  const [warnings] = await Promise.all([readStatus, readIndex])
  for (const [, name = ''] of warnings.matchAll(UNOPENED)) add(name, 'unreadable')

  // A file that was only renamed has all its content in the last commit.
  const entries = listed.filter(({ status, blob = '' }) => status !== 'staged' || !moved.has(blob))
  entries.sort((one, other) => Number(one.key > other.key) - Number(one.key < other.key))
  return { trackedFolders, changesAt: (path) => changesAt(entries, top, path) }
})

type AddEntry = (name: string, status: Change['status'], blob?: string) => void

/** Returns git's warnings. */
function readRecords(
  context: GuardContext,
  top: string,
  args: readonly string[],
  read: (record: string) => void,
): Promise<string> {
  let unfinished = ''
  return streamGit(top, args, gitOptions(context), (piece) => {
    const records = (unfinished + piece).split('\0')
    unfinished = records.pop() ?? ''
    for (const record of records) read(record)
    return pause(context, top)
  })
}

/** A file that has only been deleted gets no status, since restoring it loses nothing. */
function parseStatus(record: string, add: AddEntry, deletedBlobs: Set<string>): void {
  if (record[0] === '?') add(record.slice(2), 'untracked')
  if (record[0] === '!') add(record.slice(2), 'ignored')
  if (record[0] === 'u') add(CONFLICTED.exec(record)?.[1] ?? '', 'conflicted')
  if (record[0] !== '1') return
  const [, inIndex = '', onDisk = '', committed = '', blob, name = ''] = CHANGED.exec(record) ?? []
  if (/[MAT]/.test(inIndex)) add(name, 'staged', blob)
  if (inIndex === 'D') deletedBlobs.add(committed)
  if (/[MAT]/.test(onDisk)) add(name, 'unstaged', blob)
}

function* changesAt(sorted: readonly Entry[], top: string, path: string): Generator<Change> {
  const key = THIS_PLATFORM.fold(toPosix(relative(top, path)))
  const names = key.split('/')
  // Each range holds the keys from its first text up to, and without, its second.
  const ranges = names.map((_, at) => names.slice(0, at + 1).join('/')).map((at) => [at, `${at}\0`])
  ranges.push(key === '' ? ['', '\uffff'] : [`${key}/`, `${key}0`])
  for (const [from = '', to = ''] of ranges) {
    for (const { name, status, blob } of sorted.slice(indexOf(sorted, from), indexOf(sorted, to))) {
      yield { path: join(top, name), status, blob }
    }
  }
}

/** Where `key` is, or would be. */
function indexOf(sorted: readonly Entry[], key: string): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle]?.key ?? '') < key) low = middle + 1
    else high = middle
  }
  return low
}

/** The submodules that are checked out in a checkout, at any depth. */
export const submodulesOf = perCall((context, top: string): string[] => {
  const declared = readText(join(top, '.gitmodules'))?.matchAll(/^[ \t]*path[ \t]*=(.+)/gm) ?? []
  return [...declared]
    .map(([, path = '']) => canonical(resolve(top, path.trim().replaceAll('"', ''))))
    .filter((path) => path !== top && isWithin(path, top) && existsSync(join(path, '.git')))
    .flatMap((path) => [path, ...submodulesOf(context, path)])
})
