import { withoutLabelled } from '../../core/context.ts'
import { clip } from '../../core/text.ts'
import { isChatter } from './chatter.ts'
import type { Draft } from './memory.ts'
import { type Scrubbed, scrub, scrubText, withoutPrivate } from './scrub.ts'

const LONGEST_PROMPT = 2000
const LONGEST_REPLY = 6000
const MOST_FILES = 30
/** Redacted along with what is kept, so that a secret across the cut is still seen whole. */
const MARGIN = 8000

export const REPLY_MARK = '\n\n→ '

export type Turn = Omit<Draft, 'text' | 'kind'> & { prompt: string; reply: string }

export function keptOfPrompt(prompt: string): Promise<string> {
  return kept(prompt, LONGEST_PROMPT)
}

/** The memory that a finished human turn makes, live or from a transcript. Nothing for chatter. */
export async function memoryOfTurn({ files = [], ...turn }: Turn): Promise<Scrubbed | undefined> {
  const { prompt: rawPrompt, reply: rawReply, ...details } = turn
  const prompt = await keptOfPrompt(rawPrompt)
  const reply = await kept(rawReply, LONGEST_REPLY)
  // A prompt that was private from end to end takes its answer with it.
  if (prompt === '' || reply === '' || isChatter(prompt, reply)) return undefined
  return await scrub({
    ...details,
    kind: 'turn',
    text: prompt + REPLY_MARK + reply,
    files: files.length > 0 ? files.slice(0, MOST_FILES) : undefined,
  })
}

async function kept(text: string, length: number): Promise<string> {
  const visible = withoutLabelled(withoutPrivate(text)).trim()
  return clip(await scrubText(visible.slice(0, length + MARGIN)), length)
}
