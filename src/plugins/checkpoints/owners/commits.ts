import { join } from 'node:path'
import { askGit } from '../ask-git.ts'
import type { Change } from '../changes.ts'
import { claimantsOf } from '../claims.ts'
import { COMMIT, refChanges, refNameOf, refsOf } from '../refs.ts'
import type { Tree } from '../tree.ts'
import { type Owner, SESSION, type Tracer, USER } from './tracer.ts'

/**
 * A commit is the session's if no ref led to it but by the session's calls, and if what it took
 * from the work tree was the session's too. The commits come newest first.
 */
export async function ownersOfCommits(
  tree: Tree,
  tracer: Tracer,
  commits: readonly string[],
): Promise<Owner[]> {
  const changes = refChanges(tree)
  const foreign = changes.filter((change) => tracer.authorOf(change).is !== 'session')
  const tips = [...firstTips(tree, changes), ...foreign.map(({ after }) => after?.content ?? '')]
  const others = [...new Set(tips)].filter((tip) => COMMIT.test(tip)).map((tip) => `^${tip}`)
  const unreached = await askGit(tree, [
    'rev-list',
    '--ignore-missing',
    ...commits,
    ...others,
    '--',
  ])

  const owners: Owner[] = []
  let arrival: Change | undefined
  for (const commit of commits) {
    // Of several commits that one call made, only the last was ever seen as a tip.
    arrival = changes.find(({ after }) => after?.content === commit) ?? arrival
    const author = arrival ? tracer.authorOf(arrival) : USER
    if (!arrival || author.is !== 'session') owners.push(author)
    else if (!unreached.includes(commit)) owners.push(USER)
    else owners.push(await ownerOfContent(tree, tracer, commit, arrival))
  }
  return owners
}

/** Where each ref pointed before the journal's first change to it. */
function firstTips(tree: Tree, changes: readonly Change[]): string[] {
  const tips: Record<string, string> = refsOf(tree)
  for (const { path, before } of changes.toReversed()) {
    tips[refNameOf(tree, path)] = before?.content ?? ''
  }
  return Object.values(tips)
}

async function ownerOfContent(
  tree: Tree,
  tracer: Tracer,
  commit: string,
  arrival: Change,
): Promise<Owner> {
  const start = Math.min(...claimantsOf(tree, arrival).map(({ afterSeq }) => afterSeq + 1))
  for (const path of await pathsIn(tree, commit)) {
    const owner = await tracer.ownerBefore(join(tree.root, path), start, `${commit}^`)
    if (owner.is !== 'session') return owner
  }
  return SESSION
}

/** The files that a commit changes. A stash holds its untracked files in a third parent. */
async function pathsIn(tree: Tree, commit: string): Promise<string[]> {
  const names = ['-r', '-z', '--name-only']
  const changed = await askGit(tree, ['diff-tree', ...names, `${commit}^`, commit]).catch(() =>
    askGit(tree, ['ls-tree', ...names, commit]),
  )
  const untracked = await askGit(tree, ['ls-tree', ...names, `${commit}^3`]).catch(() => '')
  return (changed + untracked).split('\0').filter(Boolean)
}
