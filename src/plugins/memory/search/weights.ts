// Words alone say too little: of two turns that match equally, the recent one on this branch helps
// far more often. Each factor is at most 1.
import type { Memory } from '../../../core/memory.ts'
import { DAY_MS } from '../../../core/time.ts'
import { splitTurn } from '../memory.ts'

/** Later in a session, the agent has read what it needs, and most prompts are about that. */
const LATER_PROMPT = 0.6
const OTHER_BRANCH = 0.6
const OLD = 0.4
const HALF_LIFE_MS = 2 * DAY_MS
const PULL_REQUEST =
  /(?:\b(?:PR|MR|pull request) ?[#!]?|\/(?:pull|merge_requests)\/|(?<![\w&])#)([1-9]\d{0,4})\b/gi

/** Where a prompt stands. */
export interface Situation {
  branch?: string
  isLaterPrompt?: boolean
}

/** `newest` is the time of the project's latest memory, so that a pause in the work ages nothing. */
export function weightOfAge({ kind, at }: Pick<Memory, 'kind' | 'at'>, newest: number): number {
  if (kind !== 'turn') return 1
  return OLD + (1 - OLD) * 0.5 ** (Math.max(0, newest - Date.parse(at)) / HALF_LIFE_MS)
}

/** A note was saved on purpose, so it counts in full wherever it matches. */
export function weightInSituation(memory: Memory, { branch, isLaterPrompt }: Situation): number {
  if (memory.kind !== 'turn') return 1
  const isElsewhere = branch && memory.branch && memory.branch !== branch
  return (isLaterPrompt ? LATER_PROMPT : 1) * (isElsewhere ? OTHER_BRANCH : 1)
}

/** The same request about another pull request has another answer. */
export function isAboutOtherPullRequest(memory: Memory, prompt: string): boolean {
  if (memory.kind !== 'turn') return false
  const asked = pullRequestsIn(prompt)
  if (asked.length === 0 || pullRequestsIn(splitTurn(memory).prompt).length === 0) return false
  return !pullRequestsIn(memory.text).some((number) => asked.includes(number))
}

function pullRequestsIn(text: string): string[] {
  return [...text.matchAll(PULL_REQUEST)].map(([, number = '']) => number)
}
