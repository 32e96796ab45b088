/** What a call would destroy, as data. Paths are absolute, and `checkout` is the top of one. */
export interface Lost {
  /** Files whose content no commit holds. A folder stands for all that is in it. */
  paths: string[]
  /** `name` is as git gives it, such as `stash@{0}`. */
  stashes: { checkout: string; name: string; commit: string }[]
  /** The branches that would be deleted or moved, and the commits that nothing else holds. */
  branches: { checkout: string; names: string[]; commits: string[] }[]
  /** False if more may be lost than is listed, or something that these lists cannot name. */
  isComplete: boolean
}

export interface ListedLoss {
  words: string
  lost: Lost
}

/** What would be lost or exposed, or nothing if the call is harmless. Words alone list nothing. */
export type Loss = ListedLoss | string | undefined

export function listedLoss(words: string, lost: Partial<Lost>): ListedLoss {
  return { words, lost: { paths: [], stashes: [], branches: [], isComplete: true, ...lost } }
}

/** A limit or a failure kept a rule from knowing. The message says what it could not look at. */
export class Unchecked extends Error {
  override name = 'Unchecked'
}
