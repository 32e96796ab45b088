import type { HookEvent } from '../../core/events.ts'
import { count } from '../../core/text.ts'
import { titleOf } from '../../hosts/index.ts'
import type { BuiltinContext } from '../builtin.ts'
import type { Owner, Owners } from '../checkpoints/owners/index.ts'
import type { Finding } from './judge.ts'

/** Lets an agent tidy up after itself, and says whose work it is when it may not. */
export class OwnWork {
  readonly #event: HookEvent<'pre-tool'>
  readonly #context: BuiltinContext
  readonly #owners = new Map<Finding, Owners>()
  #hasExcused = false

  constructor(event: HookEvent<'pre-tool'>, context: BuiltinContext) {
    this.#event = event
    this.#context = context
  }

  /** Whether this session made all that would be lost, and all of it has a copy. */
  readonly excuses = async (finding: Finding): Promise<boolean> => {
    const { paths, stashes, branches, isComplete } = finding.lost
    const commits = [
      ...stashes.map(({ checkout, commit }) => ({ checkout, commits: [commit] })),
      ...branches,
    ]
    if (paths.length + commits.length === 0) return false
    const { findOwners } = await import('../checkpoints/owners/index.ts')
    // If the checkpoints cannot tell, the call is stopped as it would be without them.
    const owners = await findOwners(this.#event, this.#context, { paths, commits }).catch(
      () => undefined,
    )
    if (!owners) return false
    this.#owners.set(finding, owners)

    const all = [...owners.files, ...owners.commits]
    const isOwn = isComplete && all.length > 0 && all.every(({ is }) => is === 'session')
    this.#hasExcused ||= isOwn
    return isOwn
  }

  /** `users` is the reader's word for what belongs to the user. */
  whose(finding: Finding, users: string): string | undefined {
    const { files = [], commits = [] } = this.#owners.get(finding) ?? {}
    const noun = finding.lost.stashes.length > 0 ? ['stash', 'stashes'] : ['commit', 'commits']
    const shares = [...sharesOf(files, ['file', 'files'], users), ...sharesOf(commits, noun, users)]
    return shares.length > 0 ? `That is ${shares.join(', and ')}.` : undefined
  }

  /** What to answer to a call that goes ahead. */
  answer(): { message: string } | undefined {
    if (!this.#hasExcused || !this.#context.effects.includes('message')) return undefined
    return {
      message:
        'The agent is discarding its own work. A copy is kept, and `belay undo` brings it back.',
    }
  }
}

function sharesOf(
  owners: readonly Owner[],
  [noun = '', plural]: string[],
  users: string,
): string[] {
  const amounts = new Map<string, number>()
  for (const owner of owners.filter(({ is }) => is !== 'session')) {
    const words = describeOwner(owner, users)
    amounts.set(words, (amounts.get(words) ?? 0) + 1)
  }
  return [...amounts].map(([words, amount]) => `${count(amount, noun, plural)} ${words}`)
}

function describeOwner(owner: Owner, users: string): string {
  if (owner.is === 'unsaved') return 'that Belay has no copy of'
  if (owner.is !== 'other-agent') return `with ${users} work`
  return `with the work of another ${titleOf(owner.host)} session`
}
