import { dirname } from 'node:path'
import { isSameSession, type SessionKey } from '../../../core/sessions.ts'
import { toPosix } from '../../../system/paths.ts'
import { askGit } from '../ask-git.ts'
import { type Change, changeBefore, firstChangeTo, removalBefore } from '../changes.ts'
import { claimantsOf, surelyMade } from '../claims.ts'
import { hasCopy, readCopy } from '../copies.ts'
import { pacer } from '../pacer.ts'
import type { Tree } from '../tree.ts'
import { hashOf, isFolder, type Version } from '../version.ts'

/** `unsaved` is work of any origin that has no copy. */
export type Owner = { is: 'session' | 'user' | 'unsaved' } | { is: 'other-agent'; host: string }

export const SESSION: Owner = { is: 'session' }
export const USER: Owner = { is: 'user' }
export const UNSAVED: Owner = { is: 'unsaved' }

const LONGEST_SEARCH_MS = 3000

/** Follows a file back through the journal, for as long as one session's calls made each change. */
export class Tracer {
  readonly #tree: Tree
  readonly #session: SessionKey
  readonly #deadline = Date.now() + LONGEST_SEARCH_MS
  readonly #pace = pacer()
  /** What `git ls-tree` says of a folder in a commit. */
  readonly #listings = new Map<string, Promise<string>>()

  constructor(tree: Tree, session: SessionKey) {
    this.#tree = tree
    this.#session = session
  }

  async ownerOfFile(path: string): Promise<Owner> {
    const change = changeBefore(this.#tree, path, Number.MAX_SAFE_INTEGER)
    return change ? await this.#ownerOfResult(change, 'HEAD') : USER
  }

  /** Whose work a path held just before the change `seq`. What the commit `base` holds is no loss. */
  async ownerBefore(path: string, seq: number, base: string): Promise<Owner> {
    if (Date.now() > this.#deadline) throw new Error('the history is too long to search')
    await this.#pace()
    const earlier = changeBefore(this.#tree, path, seq)
    const version = earlier ? earlier.after : this.#firstVersion(path)
    if (!version || isFolder(version) || (await this.#isIn(base, path, version))) return SESSION
    return earlier ? await this.#ownerOfResult(earlier, base) : USER
  }

  /** Who made one change, whatever it built on. */
  authorOf(change: Change): Owner {
    const claimants = claimantsOf(this.#tree, change)
    const agents = claimants.filter(({ kind, isFinished }) => kind === 'agent' && isFinished)
    const other = agents.find((call) => !isSameSession(call, this.#session))
    if (other) return { is: 'other-agent', host: other.host ?? '' }
    // Programs make logs and reports at any moment, and the agent must be able to tidy them up.
    const isSure = agents.some(
      (call) => surelyMade(call, change) || (!change.before && !call.namesAll),
    )
    return isSure && agents.length === claimants.length ? SESSION : USER
  }

  async #ownerOfResult(change: Change, base: string): Promise<Owner> {
    const author = this.authorOf(change)
    if (author.is !== 'session') return author
    const builtOn = await this.ownerBefore(change.path, change.seq, base)
    if (builtOn.is !== 'session' || !change.after) return builtOn

    // What the session has moved here, or has stashed and brought back, keeps its owner.
    const removal = removalBefore(this.#tree, change.after.content, change.seq)
    if (!removal || this.authorOf(removal).is !== 'session') return SESSION
    return await this.ownerBefore(removal.path, removal.seq, base)
  }

  #firstVersion(path: string): Version | undefined {
    const first = firstChangeTo(this.#tree, path)
    return first ? first.before : this.#tree.get(path)
  }

  async #isIn(commit: string, path: string, version: Version): Promise<boolean> {
    if (!this.#tree.contains(path)) return false
    const listing = await this.#list(commit, dirname(path))
    const isListed = (hash: string): boolean =>
      listing.includes(` ${hash}\t${toPosix(this.#tree.toStored(path))}\0`)
    if (isListed(version.content)) return true

    // Git may have checked the file out with Windows line endings.
    if (listing === '' || !hasCopy(this.#tree.database, version)) return false
    const text = readCopy(this.#tree.database, version).toString('latin1')
    return isListed(hashOf(Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1')))
  }

  #list(commit: string, folder: string): Promise<string> {
    const pathspec = `${toPosix(this.#tree.toStored(folder)) || '.'}/`
    const args = ['--literal-pathspecs', 'ls-tree', '-z', commit, '--', pathspec]
    // Outside git, and before the first commit, nothing is committed.
    const listing = this.#listings.get(args.join()) ?? askGit(this.#tree, args).catch(() => '')
    this.#listings.set(args.join(), listing)
    return listing
  }
}
