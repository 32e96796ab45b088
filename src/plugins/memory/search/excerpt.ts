import type { Memory } from '../../../core/memory.ts'
import { clip, oneLine } from '../../../core/text.ts'
import { FOLLOW_UP, splitTurn, type TurnText } from '../memory.ts'
import { bothEnds, soughtTerms } from './query.ts'
import { sum } from './sum.ts'
import { termsOf } from './terms.ts'

const QUESTION_SHARE = 0.35
const ARROW = ' → '
const BACK_ARROW = ' ← '
const MOST_FOLLOW_UPS = 2
/** A sentence, or a piece of a long one that ends at a space where there is one. */
const PIECE = /.{1,80}?(?:[.?!] |[。？！]|$)|.{1,80} |.{1,40}/gu

/**
 * At most `length` characters of a memory, on one line, from where it best matches the query. A
 * turn keeps some of its prompt, its reply and its last follow-ups. Each part passes through
 * `prepare` first.
 */
export function excerpt(
  memory: Pick<Memory, 'kind' | 'text' | 'promptLength'>,
  query: string,
  length: number,
  prepare = (text: string): string => text,
): string {
  const { prompt, reply = '' } = splitTurn(memory)
  const [firstReply = '', ...followUps] = reply.split(FOLLOW_UP)
  const turns = [
    { prompt, reply: firstReply },
    ...followUps.slice(-MOST_FOLLOW_UPS).map((text) => splitTurn({ kind: 'turn', text })),
  ]
  // From the end, so that the room which a short follow-up leaves goes to the request.
  let line = ''
  for (const [index, turn] of [...turns.entries()].reverse()) {
    const mark = index > 0 ? BACK_ARROW : ''
    const room = Math.floor((length - line.length) / (index + 1)) - mark.length
    if (room > 0) line = mark + excerptOfTurn(turn, query, room, prepare) + line
  }
  return line
}

function excerptOfTurn(
  { prompt, reply = '' }: TurnText,
  query: string,
  length: number,
  prepare: (text: string) => string,
): string {
  const question = oneLine(prepare(prompt))
  const answer = oneLine(prepare(reply))
  const whole = answer ? question + ARROW + answer : question
  if (whole.length <= length) return whole
  const sought = new Set(soughtTerms(bothEnds(query)).map((term) => term.text))
  const room = length - ARROW.length
  if (!answer || room * QUESTION_SHARE < 1) return bestPassage(whole, sought, length)

  const questionRoom = Math.max(Math.floor(room * QUESTION_SHARE), room - answer.length)
  // A request's first words say what it was, unless only a later part of it has what is sought.
  const isInAnswer = termsOf(answer).some(({ text }) => sought.has(text))
  const start = isInAnswer
    ? clip(question, questionRoom)
    : bestPassage(question, sought, questionRoom)
  return start + ARROW + bestPassage(answer, sought, room - start.length)
}

/** From the start if that is as good as any, else from a piece that matches. */
function bestPassage(line: string, sought: Set<string>, length: number): string {
  if (line.length <= length) return line
  const pieces = [...line.matchAll(PIECE)].map(({ 0: piece, index }) => ({
    start: index,
    end: index + piece.length,
    terms: termsOf(piece).flatMap(({ text }) => (sought.has(text) ? [text] : [])),
  }))
  const hits = pieces.filter(({ start, terms }) => start === 0 || terms.length > 0)
  const counts = new Map<string, number>()
  for (const term of hits.flatMap(({ terms }) => terms)) {
    counts.set(term, (counts.get(term) ?? 0) + 1)
  }

  let best = { start: 0, score: 0 }
  let past = 0
  for (const [index, { start }] of hits.entries()) {
    while (past <= index || (hits[past]?.end ?? Infinity) < start + length) past++
    const inView = new Set(hits.slice(index, past).flatMap(({ terms }) => terms))
    // A word that is all over the text says little about where to look.
    const score = sum(inView, (term) => 1 / Math.sqrt(counts.get(term) ?? 1))
    if (score > best.score) best = { start, score }
  }
  return clip(best.start > 0 ? `…${line.slice(best.start)}` : line, length)
}
