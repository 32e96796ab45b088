// Where HEAD, branches and stashes point. Their changes share the files' journal, under paths in
// `.git`, where no file is ever watched.
import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { entriesIn, tryStat } from '../../system/files.ts'
import { gitDirectoriesOf } from '../../system/project.ts'
import { askGit } from './ask-git.ts'
import { addChange, type Change, changesBelow } from './changes.ts'
import { write } from './tables.ts'
import type { Tree } from './tree.ts'
import type { Version } from './version.ts'

/** Git's own mode for a pointer to a commit. */
const REF_MODE = 0o160000
const SETTLED_AFTER_MS = 20
export const COMMIT = /^[\da-f]{40,64}$/

/** By `HEAD`, `branch/NAME` or `stash/COMMIT`: a commit, or for `HEAD` the name of a branch. */
type Refs = Record<string, string>

export function isRefChange({ before, after }: Pick<Change, 'before' | 'after'>): boolean {
  return (before ?? after)?.mode === REF_MODE
}

export function refNameOf(tree: Tree, path: string): string {
  return relative(join(tree.root, '.git'), path).replaceAll(sep, '/')
}

function refPathOf(tree: Tree, name: string): string {
  return join(tree.root, '.git', name)
}

/** Every change of a ref that is still in the journal, oldest first. */
export function refChanges(tree: Tree): Change[] {
  return changesBelow(tree, refPathOf(tree, '')).filter(isRefChange)
}

export function refsOf({ row }: Tree): Refs {
  return JSON.parse(row.refs ?? '{}')
}

/** Git is started only if one of its files has changed. */
export async function captureRefs(tree: Tree): Promise<void> {
  if (!existsSync(join(tree.root, '.git'))) return
  const stamp = stampOfRefs(tree.root)
  if (stamp !== null && stamp === tree.row.refs_stamp) return
  // A repository that git cannot read must not keep its files from being copied.
  const now = await readRefs(tree).catch(() => undefined)
  if (!now) return
  const before = tree.row.refs === null ? now : refsOf(tree)
  await write(tree.database, () => {
    for (const name of new Set([...Object.keys(before), ...Object.keys(now)])) {
      const change = { before: versionOf(before[name]), after: versionOf(now[name]) }
      if (before[name] !== now[name]) addChange(tree, { path: refPathOf(tree, name), ...change })
    }
  })
  await tree.update({ refs: JSON.stringify(now), refs_stamp: stamp })
}

function versionOf(content: string | undefined): Version | undefined {
  return content === undefined ? undefined : { mode: REF_MODE, content }
}

async function readRefs(tree: Tree): Promise<Refs> {
  const format = '--format=%(objectname) %(refname)%(if)%(HEAD)%(then) HEAD%(end)'
  const listing = await askGit(tree, ['for-each-ref', format, 'refs/heads', 'refs/stash'])
  const refs: Refs = {}
  for (const line of listing.split('\n').filter(Boolean)) {
    const [commit = '', ref = '', isHead] = line.split(' ')
    const branch = ref.replace('refs/heads/', '')
    if (ref === 'refs/stash') Object.assign(refs, await readStashes(tree))
    else refs[`branch/${branch}`] = commit
    if (isHead) refs.HEAD = branch
  }
  // Either HEAD is detached, or its branch has no commit yet.
  const head = refs.HEAD ?? (await askGit(tree, ['rev-parse', 'HEAD']).catch(() => '')).trim()
  return head ? { ...refs, HEAD: head } : refs
}

async function readStashes(tree: Tree): Promise<Refs> {
  const commits = await askGit(tree, ['rev-list', '--walk-reflogs', 'refs/stash'])
  const lines = commits.split('\n').filter(Boolean)
  return Object.fromEntries(lines.map((commit) => [`stash/${commit}`, commit]))
}

/** Git changes a ref by renaming a file, which its folder's time shows. Null if that is too recent. */
function stampOfRefs(root: string): string | null {
  const { own, common } = gitDirectoriesOf(root)
  const folders = [join(common, 'refs', 'heads')]
  for (const folder of folders) {
    const inner = entriesIn(folder).filter((entry) => entry.isDirectory())
    folders.push(...inner.map(({ name }) => join(folder, name)))
  }
  const shared = ['packed-refs', 'reftable', 'logs/refs/stash'].map((name) => join(common, name))
  const paths = [...folders, ...shared, join(own, 'HEAD'), join(own, 'reftable')]
  const times = paths.map((path) => tryStat(path)?.ctimeMs ?? 0)
  return times.some((time) => Date.now() - time < SETTLED_AFTER_MS) ? null : times.join()
}
