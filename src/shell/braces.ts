import { parse, type Word } from 'unbash'
import { type Frame, spendBudget } from './frame.ts'

const MAX_WORDS = 1024
const PARSE_COST = 32
const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d+))?$/
const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|[{}(),]/gs

/** The words that a word's braces stand for. Over a limit, the rest keep their braces. */
export function expandBraces(word: Word, frame: Frame): Word[] {
  const words: Word[] = []
  const pending = [word]
  for (let next = pending.pop(); next; next = pending.pop()) {
    const expanded = words.length + pending.length < MAX_WORDS && expandFirst(next, frame)
    if (expanded) pending.push(...expanded.reverse())
    else words.push(next)
  }
  return words
}

function expandFirst({ parts = [], text }: Word, frame: Frame): Word[] | undefined {
  const index = parts.findIndex(({ type }) => type === 'BraceExpansion')
  if (index < 0) return undefined
  const texts = parts.map((part) => part.text)
  const body = texts[index]?.slice(1, -1) ?? ''
  const choices = sequence(body) ?? alternatives(body)
  if (choices.length < 2 || choices.length > MAX_WORDS) return undefined
  if (
    !spendBudget(frame, choices.length * (text.length - body.length + PARSE_COST) + body.length)
  ) {
    return undefined
  }

  const [before, after] = [texts.slice(0, index).join(''), texts.slice(index + 1).join('')]
  const line = choices.map((choice) => `${before}${choice}${after}`.replace(/^#/, '\\#')).join(' ')
  const command = parse(`: ${line}`).commands[0]?.command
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
  return [...choices, body.slice(start)]
}

function sequence(body: string): string[] | undefined {
  const match = SEQUENCE.exec(body)
  if (!match) return undefined
  const [, first, last, firstLetter = '', lastLetter = '', increment] = match
  const from = first ? Number(first) : firstLetter.charCodeAt(0)
  const to = last ? Number(last) : lastLetter.charCodeAt(0)
  const step = (Number(increment) || 1) * (from <= to ? 1 : -1)
  const length = Math.floor((to - from) / step) + 1
  if (length > MAX_WORDS) return undefined

  const width = first?.startsWith('0') && first.length < PARSE_COST ? first.length : 0
  const items = Array.from({ length }, (_, index) => from + index * step)
  return items.map((item) => (first ? `${item}`.padStart(width, '0') : String.fromCharCode(item)))
}
