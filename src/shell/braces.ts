import { parse, type Word } from 'unbash'
import { type Frame, spendBudget } from './frame.ts'

const MAX_WORDS = 1024
const PARSE_COST = 32
const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d+))?$/
const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|[{}(),]/gs

/** A pattern that every whole number fits. */
export const ANY_NUMBER = '[-0-9]*'

/**
 * The words that a word's braces stand for. Over a limit, a range of numbers becomes a pattern that
 * fits them all, and other braces stay.
 */
export function expandBraces(word: Word, frame: Frame): Word[] {
  const words: Word[] = []
  const pending = [word]
  for (let next = pending.pop(); next; next = pending.pop()) {
    const expanded = expandFirst(next, frame, MAX_WORDS - words.length - pending.length)
    if (expanded) pending.push(...expanded.reverse())
    else words.push(next)
  }
  return words
}

/** Whether a word still has braces that the shell would expand. */
export function hasBraces({ parts = [] }: Word): boolean {
  return parts.some(({ type }) => type === 'BraceExpansion')
}

function expandFirst({ parts = [], text }: Word, frame: Frame, room: number): Word[] | undefined {
  const index = parts.findIndex(({ type }) => type === 'BraceExpansion')
  if (index < 0) return undefined
  const texts = parts.map((part) => part.text)
  const body = texts[index]?.slice(1, -1) ?? ''
  const choices = sequence(body, room) ?? alternatives(body)
  const cost = choices.length * (text.length - body.length + PARSE_COST) + body.length
  if (choices.length > room || !spendBudget(frame, cost)) return undefined

  const [before, after] = [texts.slice(0, index).join(''), texts.slice(index + 1).join('')]
  return parseWords(
    choices.map((choice) => `${before}${choice}${after}`.replace(/^#/, '\\#')).join(' '),
  )
}

export function parseWords(text: string): Word[] | undefined {
  const command = parse(`: ${text}`).commands[0]?.command
  if (command?.type !== 'Command') return undefined
  return command.args.filter((argument) => argument.type === 'Word')
}

function alternatives(body: string): string[] {
  const choices: string[] = []
  let start = 0
  let depth = 0
  for (const { 0: token, index } of body.matchAll(TOKEN)) {
    if (token === '{' || token === '(') depth++
    if (token === '}' || token === ')') depth--
    if (token === ',' && depth === 0) {
      choices.push(body.slice(start, index))
      start = index + 1
    }
  }
  // Braces without a comma are plain text.
  return choices.length > 0 ? [...choices, body.slice(start)] : [`\\{${body}\\}`]
}

function sequence(body: string, room: number): string[] | undefined {
  const match = SEQUENCE.exec(body)
  if (!match) return undefined
  const [, first, last, firstLetter = '', lastLetter = '', increment] = match
  const from = first ? Number(first) : firstLetter.charCodeAt(0)
  const to = last ? Number(last) : lastLetter.charCodeAt(0)
  const step = (Number(increment) || 1) * (from <= to ? 1 : -1)
  const length = Math.floor((to - from) / step) + 1
  if (first && length > room) return [ANY_NUMBER]

  const width = first?.startsWith('0') && first.length < PARSE_COST ? first.length : 0
  const items = Array.from({ length }, (_, index) => from + index * step)
  return items.map((item) => (first ? `${item}`.padStart(width, '0') : String.fromCharCode(item)))
}
