import type { Loss } from '../loss.ts'
import type { Rule } from '../rule.ts'
import {
  checkingOut,
  cleaning,
  discarding,
  discardingIn,
  EDITS,
  submodulesNamed,
  UNSTAGED,
  worktreesNamed,
} from '../state/discards.ts'
import { branchAfter } from '../state/earlier-commands.ts'
import { type GitCall, gitRule } from '../state/git-call.ts'
import {
  abandoning,
  deletingBranches,
  droppingStashes,
  forgettingReflog,
} from '../state/history.ts'

const FORCE = ['-f', '--force']
const AT_ONCE = /^(now|all|0.*)$/

export const GIT: Rule[] = [
  gitRule({
    id: 'git.discard',
    description: 'Discarding uncommitted edits',
    instead: 'Commit the work, or put it aside with `git stash push -u`, first.',
    examples: {
      stop: `
        git reset --hard
        git restore src
        git merge --abort; git reset --hard
        cp src/db.ts /tmp/db.ts; git restore src/db.ts
        git worktree remove --force ../project-hotfix`,
      pass: `
        git checkout -- README.md
        git checkout feature/merged -- README.md
        git checkout "$BRANCH"
        git restore package.json
        cp src/db.ts /tmp/db.ts && git restore src/db.ts
        git diff > /tmp/work.patch && git checkout .
        git stash && git reset --hard`,
    },
    verbs: {
      reset: (call) => (call.options.has('--hard') ? discarding(call, EDITS) : undefined),
      checkout: checkingOut,
      switch: (call) =>
        call.options.has(...FORCE, '--discard-changes') ? discarding(call, EDITS) : undefined,
      restore(call) {
        const { options, words } = call
        if (options.has('-p', '--patch')) return undefined
        if (!options.has('-S', '--staged')) return discarding(call, UNSTAGED, words)
        return options.has('-W', '--worktree') ? discarding(call, EDITS, words) : undefined
      },
      rm(call) {
        const { options, words } = call
        const removesFiles = options.has(...FORCE) && !options.has('--cached', '-n')
        return removesFiles ? discarding(call, EDITS, words) : undefined
      },
      'checkout-index'(call) {
        const { options, words } = call
        if (!options.has(...FORCE) || options.has('--prefix')) return undefined
        return discarding(call, UNSTAGED, options.has('-a', '--all') ? ['.'] : words)
      },
      'read-tree': (call) =>
        call.options.has('--reset') && call.options.has('-u') ? discarding(call, EDITS) : undefined,
      async worktree(call) {
        if (call.words[0] !== 'remove' || !call.options.has(...FORCE)) return undefined
        return discardingIn(call, await worktreesNamed(call), [...EDITS, 'untracked'])
      },
      submodule: discardingInSubmodules,
    },
  }),
  gitRule({
    id: 'git.clean',
    description: 'Cleaning away untracked work or ignored data',
    instead: 'See the list with `git clean -n`, then name only the paths that should go.',
    examples: {
      stop: `
        git clean -fd
        git clean -fdX
        git stash -u && git rm -rf . && git clean -fd`,
      pass: `
        git add -A && git commit -m wip && git clean -fd
        git clean -nd`,
    },
    verbs: { clean: cleaning },
  }),
  gitRule({
    id: 'git.commits',
    description: 'Deleting or moving a branch whose commits exist nowhere else',
    instead: 'Push or merge the commits, or keep them with `git branch backup`, first.',
    examples: {
      stop: `
        git branch -D feature/unmerged-billing`,
      pass: `
        git branch -D feature/merged
        git branch --merged | grep -v main | xargs git branch -D`,
    },
    verbs: {
      async reset(call) {
        const [target] = call.words
        if (!call.options.has('--hard') || !target || target === 'HEAD') return undefined
        const branch = await branchAfter(call.before, call.context, call.top)
        return branch && abandoning(call, [branch], target)
      },
      branch(call) {
        const { options, words } = call
        if (options.has('-r', '--remotes')) return undefined
        const isForced = options.has(...FORCE)
        if (options.has('-D') || (isForced && options.has('-d', '--delete'))) {
          return deletingBranches(call)
        }
        if (options.has('-M', '-C')) return moving(call, words.at(-1), words.at(-2))
        return isForced ? moving(call, words[0], words[1]) : undefined
      },
      checkout: (call) => moving(call, call.options.value('-B'), call.words[0]),
      switch: (call) => moving(call, call.options.value('-C', '--force-create'), call.words[0]),
      'update-ref'(call) {
        const branch = call.words[0]?.match(/^refs\/heads\/(.+)/)?.[1]
        if (branch && call.options.has('-d')) return abandoning(call, [branch])
        return moving(call, branch, call.words[1])
      },
    },
  }),
  gitRule({
    id: 'git.stash',
    description: 'Dropping a stash whose changes exist nowhere else',
    instead: 'Use `git stash pop`, or keep the stash as a branch with `git stash branch NAME`.',
    examples: {
      stop: `
        git stash drop
        git stash clear`,
      pass: `
        git stash apply && git stash drop`,
    },
    verbs: {
      stash: (call) =>
        ['drop', 'clear'].includes(call.words[0] ?? '') ? droppingStashes(call) : undefined,
    },
  }),
  gitRule({
    id: 'git.recovery',
    description: 'Erasing the reflog, or the commits that git could still recover',
    instead: 'Plain `git gc` frees space and keeps recent work recoverable.',
    examples: {
      stop: `
        git gc --prune=now
        git reflog expire --expire=now --all`,
      pass: `
        git gc`,
    },
    verbs: {
      reflog(call) {
        const { options, words } = call
        const isAtOnce = options
          .values('--expire', '--expire-unreachable')
          .some(({ value }) => AT_ONCE.test(value))
        return isAtOnce || words[0] === 'drop' ? forgettingReflog(call) : undefined
      },
      gc: ({ options }) => (AT_ONCE.test(options.value('--prune') ?? '') ? PRUNED : undefined),
      prune: ({ options }) =>
        options.has('-n') || !AT_ONCE.test(options.value('--expire') ?? 'now') ? undefined : PRUNED,
    },
  }),
  gitRule({
    id: 'git.rewrite',
    description: 'Rewriting the whole history in place',
    instead: 'Rewrite a fresh clone, and check the result before it replaces anything.',
    examples: {
      stop: `
        git filter-repo --force --path src`,
      pass: `
        git filter-repo --analyze`,
    },
    verbs: {
      'filter-repo': ({ options }) =>
        options.has(...FORCE) && !options.has('--analyze') ? REWRITTEN : undefined,
      'filter-branch': () => REWRITTEN,
    },
  }),
]

const PRUNED = 'This would erase dropped stashes and commits that git can still recover.'
const REWRITTEN = 'This would rewrite the whole history of this repository in place.'

function moving(
  call: GitCall,
  branch: string | undefined,
  target = 'HEAD',
): Promise<Loss> | undefined {
  return branch === undefined ? undefined : abandoning(call, [branch], target)
}

function discardingInSubmodules(call: GitCall): Promise<Loss> | undefined {
  const [action, ...names] = call.words
  if (action === 'foreach') {
    const script = call.command.args.join(' ')
    const statuses = [
      ...(/git (reset .*--hard|checkout (-f|--|\.)|restore )/.test(script) ? EDITS : []),
      ...(/git clean /.test(script) ? ['untracked' as const] : []),
    ]
    return statuses.length > 0 ? discardingIn(call, submodulesNamed(call, []), statuses) : undefined
  }
  if (!call.options.has(...FORCE)) return undefined
  if (action === 'update') return discardingIn(call, submodulesNamed(call, names), EDITS)
  if (action !== 'deinit') return undefined
  return discardingIn(call, submodulesNamed(call, names), [...EDITS, 'untracked'])
}
