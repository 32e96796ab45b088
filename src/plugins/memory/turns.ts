import { scrubPrompt, scrubReply } from '../../store/scrub-text.ts'
import { privatePhrases, withoutEchoes } from '../../store/secrets/echoes.ts'
import { isChatter } from './chatter.ts'
import { type Draft, joinTurn } from './memory.ts'
import { type Scrubbed, scrub } from './scrub.ts'

const MOST_FILES = 30

export type Turn = Omit<Draft, 'text' | 'kind'> & { prompt: string; reply: string }

/** The memory that a finished human turn makes, live or from a transcript. Nothing for chatter. */
export async function memoryOfTurn({ files = [], ...turn }: Turn): Promise<Scrubbed | undefined> {
  const { prompt: rawPrompt, reply: rawReply, ...details } = turn
  const prompt = scrubPrompt(rawPrompt)
  const reply = withoutEchoes(scrubReply(rawReply), new Set(privatePhrases(rawPrompt)))
  // A prompt that was private from end to end takes its answer with it.
  if (prompt === '' || reply === '' || isChatter(prompt, reply)) return undefined
  return await scrub({
    ...details,
    kind: 'turn',
    ...joinTurn(prompt, reply),
    files: files.length > 0 ? files.slice(0, MOST_FILES) : undefined,
  })
}
