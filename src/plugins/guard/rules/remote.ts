import { listing } from '../../../core/text.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import { checkoutOf } from '../../../system/project.ts'
import type { Loss } from '../loss.ts'
import type { GuardContext, Rule } from '../rule.ts'
import { askGit, settingsOf } from '../state/ask-git.ts'
import { branchAfter } from '../state/earlier-commands.ts'
import { type GitCall, gitRule } from '../state/git-call.ts'

const SHARED_NAMES =
  /^(main|master|trunk|default|develop|development|dev|next|stable|staging|prod|production|releases?([/-]v?\d.*|\/.*)?)$/

const FORCE = ['-f', '--force', '--force-with-lease']
const CURRENT_BRANCH = /^(HEAD|@)?$|[$`]/

export const REMOTE: Rule[] = [
  gitRule({
    id: 'remote.force-push',
    description: 'Force-pushing a shared branch',
    instead: 'Pull and push again, undo with `git revert`, or push to a branch of your own.',
    examples: {
      stop: `
        git push --force origin main
        git push origin +HEAD:release/2`,
      pass: `
        git push -f origin feature/orders
        git checkout -b mine && git push -f`,
    },
    verbs: { push: (call) => (call.options.has('-n') ? undefined : forcing(call)) },
  }),
  gitRule({
    id: 'remote.delete',
    description: 'Deleting a shared branch from a remote',
    instead: 'Push the branches you mean by name, and leave shared ones to their owners.',
    examples: {
      stop: `
        git push origin :main
        git push --mirror`,
      pass: `
        git push origin --delete feature/merged`,
    },
    verbs: { push: (call) => (call.options.has('-n') ? undefined : deleting(call)) },
  }),
]

async function forcing(call: GitCall): Promise<Loss> {
  const { options, words } = call
  const isForced = options.has(...FORCE)
  const refspecs = words.slice(1)
  if (isForced && options.has('--all', '--branches')) {
    return 'This would overwrite every branch on the remote, with whatever others have pushed.'
  }
  const forced = refspecs.filter(
    (refspec) => (isForced || refspec.startsWith('+')) && !/^:./.test(refspec),
  )
  const isImplied = isForced && refspecs.length === 0 && !options.has('--tags')
  const branches = isImplied ? await impliedBranches(call) : await destinationsOf(forced, call)
  const shared = await sharedAmong(branches, call)
  return (
    shared && `This would overwrite the shared branch ${shared}, with whatever others have pushed.`
  )
}

async function deleting(call: GitCall): Promise<Loss> {
  const { options, words } = call
  const refspecs = words.slice(1)
  const isWholesale = options.has('--all') || refspecs.some((refspec) => refspec.includes('*'))
  if (options.has('--mirror') || (options.has('--prune') && isWholesale)) {
    return 'This would delete every branch on the remote that this clone does not have.'
  }
  const deleted = refspecs.filter(
    (refspec) => options.has('-d', '--delete') || /^\+?:./.test(refspec),
  )
  const named = deleted.filter((refspec) => !CURRENT_BRANCH.test(refspec))
  const shared = await sharedAmong(await destinationsOf(named, call), call)
  return shared && `This would delete the shared branch ${shared} from the remote.`
}

function destinationsOf(refspecs: readonly string[], call: GitCall): Promise<string[]> {
  return Promise.all(refspecs.map((refspec) => destinationOf(refspec, call)))
}

async function destinationOf(refspec: string, { before, context, top }: GitCall): Promise<string> {
  const name = refspec.replace(/^\+?(.*:)?((refs\/)?heads\/)?/, '')
  return CURRENT_BRANCH.test(name) ? ((await branchAfter(before, context, top)) ?? name) : name
}

/** Where a push that names no branch goes. */
async function impliedBranches(call: GitCall): Promise<string[]> {
  const current = await destinationOf('HEAD', call)
  if (SHARED_NAMES.test(current) || !checkoutOf(call.top)) return [current]
  const settings = await settingsOf(call.context, call.top)
  const mode = settings.get('push.default')
  if (mode === 'matching') return ['*']
  const upstream = mode === 'upstream' && settings.get(`branch.${current}.merge`)
  return [upstream ? await destinationOf(upstream, call) : current]
}

export function isSharedName(branch: string, { settings }: GuardContext): boolean {
  const isProtected = settings.protected_branches.some((pattern) => wildcard(pattern)(branch))
  return isProtected || SHARED_NAMES.test(branch)
}

async function sharedAmong(
  branches: readonly string[],
  { context, top }: GitCall,
): Promise<string | undefined> {
  const named = branches.filter((branch) => branch === '*' || isSharedName(branch, context))
  if (named.length > 0) return listing(named)
  if (branches.length === 0 || !checkoutOf(top)) return undefined
  const heads = ['for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD']
  const defaults = (await askGit(context, top, heads)).split('\n').filter(Boolean)
  return branches.find((branch) => defaults.includes(branch))
}
