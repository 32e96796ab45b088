import type { Memory } from '../../core/memory.ts'
import { findHost } from '../../hosts/index.ts'
import { scrubPrompt, scrubReply } from '../../store/scrub-text.ts'
import { privatePhrases, withoutEchoes } from '../../store/secrets/echoes.ts'
import { asksForCommit, isChatter, isFollowUp, isVerdict } from './chatter.ts'
import { defaultId, fingerprintOf } from './fingerprint.ts'
import type { Memories } from './memories.ts'
import { CUT_OFF, type Draft, FOLLOW_UP, joinTurn, splitTurn, withoutCutOff } from './memory.ts'
import { type Scrubbed, scrub } from './scrub.ts'

const MOST_FILES = 30
const MOST_PROMPTS = 6
const LONGEST_EXCHANGE = 20_000

export interface Turn extends Omit<Draft, 'text' | 'kind'> {
  /** The request, then whatever the person said before it was answered. */
  prompts: readonly string[]
  /** Absent if the turn was cut off. */
  reply?: string
}

/** The memory that a person's turn makes, live or from a transcript. Nothing for chatter. */
export function memoryOfTurn(turn: Turn): Scrubbed | undefined {
  const { prompts: _, reply: rawReply = CUT_OFF, files = [], ...details } = turn
  const prompts = firstAndLatest(turn.prompts).map(scrubPrompt)
  const secrets = new Set(turn.prompts.flatMap((prompt) => [...privatePhrases(prompt)]))
  const reply = withoutEchoes(scrubReply(rawReply), secrets)
  // A prompt that was private from end to end takes its answer with it.
  if (!prompts.at(-1) || reply === '') return undefined
  const prompt = prompts
    .map((each) => withoutEchoes(withoutBoilerplate(each, turn.host), secrets))
    .filter(Boolean)
    .join('\n\n')
  if (files.length === 0 && isRoutine(prompt, turn.reply ? reply : '')) return undefined
  const text = joinTurn(prompt, reply)
  // A hook may miss a prompt that the transcript has, so only the last one decides the id.
  const last = prompts.at(-1) ?? ''
  const isWhole = last === prompt || turn.reply === undefined
  return scrub({
    ...details,
    ...text,
    id: isWhole ? undefined : idOfTurn(last, reply),
    kind: 'turn',
    files: files.length > 0 ? files.slice(0, MOST_FILES) : undefined,
  })
}

export function idOfTurn(prompt: string, reply: string): string {
  return defaultId(fingerprintOf({ kind: 'turn', ...joinTurn(prompt, reply) }))
}

export function firstAndLatest(prompts: readonly string[]): string[] {
  const [first = '', ...later] = new Set(prompts)
  return [first, ...later.slice(1 - MOST_PROMPTS)]
}

export function withoutBoilerplate(prompt: string, host: string | undefined): string {
  return findHost(host)?.protocol.withoutBoilerplate?.(prompt) ?? prompt
}

function isRoutine(prompt: string, reply: string): boolean {
  if (asksForCommit(prompt)) return true
  // "Undo that" answered by "Done." says little, but changes what the turn before means.
  return isChatter(prompt, reply) && !(reply && isVerdict(prompt))
}

/** Whether a turn means little without the exchange before it, and that has room for it. */
export function continues(exchange: Memory, turn: Memory): boolean {
  const hasRoom = exchange.text.length + turn.text.length <= LONGEST_EXCHANGE
  return hasRoom && !exchange.supersededBy && isFollowUp(splitTurn(turn).prompt)
}

/** Adds a follow-up to a stored exchange, which keeps its id. */
export function joinToExchange(memories: Memories, exchange: Memory, turn: Memory): Memory {
  const addition = FOLLOW_UP + turn.text
  if (exchange.text.endsWith(addition)) return exchange
  return extend(memories, exchange, { ...turn, text: exchange.text + addition })
}

/** Puts a reply in the place of the mark that an exchange was cut off. */
export function answerLate(
  memories: Memories,
  exchange: Memory,
  reply: string,
  files?: string[],
): void {
  if (!exchange.text.endsWith(CUT_OFF)) return
  const text = withoutCutOff(exchange.text) + reply
  extend(memories, exchange, { text, files, at: new Date().toISOString() })
}

function extend(
  memories: Memories,
  exchange: Memory,
  latest: Pick<Memory, 'text' | 'at' | 'branch' | 'files'>,
): Memory {
  const { text, at, branch = exchange.branch } = latest
  const all = [...new Set([...(exchange.files ?? []), ...(latest.files ?? [])])]
  const files = all.length > 0 ? all.slice(0, MOST_FILES) : undefined
  const extended = { ...exchange, text, at, branch, files }
  memories.put(scrub(extended, text))
  return extended
}
