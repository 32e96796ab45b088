// As much of PowerShell's grammar as it takes to find the commands and their arguments.
import { Scanner } from './scanner.ts'

export type Part =
  | { type: 'text'; text: string }
  | { type: 'variable'; name: string }
  | { type: 'group' | 'block'; body: Statement[] }
  /** `.Name`, `::Name` or an index. A method's arguments are the group that follows it. */
  | { type: 'member'; name: string }

export interface Word {
  source: string
  parts: Part[]
}

/** A command, an expression, or a keyword with its conditions and blocks. */
export interface Statement {
  /** The variable that it sets or, in the head of a `foreach`, runs through. */
  assigns?: { name: string; appends: boolean }
  words: Word[]
  redirections: { operator: string; target?: Word }[]
  /** What joins it to the next statement. */
  operator?: string
}

export const KEYWORD =
  /^(?:if|elseif|else|foreach|for|while|do|until|switch|try|catch|finally|function|filter|begin|process|end|param)$/i

const BLANK = /(?:[^\S\n]|`\n|<#[\s\S]*?(?:#>|$)|#.*)*/y
const ASSIGNMENT = /(?:\[[\w.[\]]{1,80}\]\s*)?(?:\$([\w:]+)(?:\s*(\+?)=|\s+in\b)|\w+\s*=)\s*/iy
const VARIABLE = /\$(?:\{([^{}]*)\}|((?:\w+:(?=\w))?\w+))/y
const MEMBER = /(?:\.|::)(\w+)|\[[^[\]\n]*\]/y
const HERE_STRING = /@(['"])[ \t]*\n([\s\S]*?)(?:\n\1@|$)/y
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' }

export function parsePowerShell(code: string): Statement[] {
  const scanner = new Scanner(code.replace(/[“”]/g, '"').replace(/[‘’]/g, "'"))
  const all: Statement[][] = []
  while (!scanner.isDone) all.push(statements(scanner))
  return all.flat()
}

/** Reads up to and past the next closing bracket. */
function statements(scanner: Scanner): Statement[] {
  const found: Statement[] = []
  while (!scanner.isDone && !scanner.take(/[)}]/y)) {
    const next = statement(scanner)
    if (next.words.length > 0) found.push(next)
    scanner.take(/[;\s]+|&/y)
  }
  return found
}

function statement(scanner: Scanner): Statement {
  scanner.take(BLANK)
  const [, name, plus] = scanner.take(ASSIGNMENT) ?? []
  const result: Statement = { words: [], redirections: [] }
  if (name) result.assigns = { name, appends: Boolean(plus) }
  const { words, redirections } = result
  if (scanner.take(/&(?!&)|\.(?=\s)/y)) words.push({ source: '&', parts: [] })

  for (scanner.take(BLANK); !scanner.isDone; scanner.take(BLANK)) {
    if (scanner.sees(/[;\n&|)}]/y)) break
    const operator = scanner.take(/[\d*]?>(?:>|&\d)?[ \t]*/y)?.[0].trim()
    if (operator) {
      redirections.push({ operator, target: operator.includes('&') ? undefined : word(scanner) })
      continue
    }
    const next = word(scanner)
    words.push(next)
    if (next.source === ',') scanner.take(/\s*/y)
    if (!KEYWORD.test(words[0]?.source ?? '')) continue
    if (next.parts[0]?.type === 'block' || words[0]?.source.toLowerCase() === 'param') {
      if (words.length > 1) break
    } else if (words.length > 1 || !/^foreach$/i.test(next.source)) {
      scanner.take(/\s*(?=[{(])/y)
    }
  }
  result.operator = scanner.take(/\s*(&&|\|\|?)/y)?.[1]
  return result
}

function word(scanner: Scanner): Word {
  const start = scanner.position
  const parts: Part[] = []
  const whole = scanner.take(/,|-\w+:/y)?.[0]
  if (whole) return { source: whole, parts: [{ type: 'text', text: whole }] }

  while (!scanner.isDone && !scanner.sees(/[\s;&|)},>]|`\n/y)) {
    const last = parts.at(-1)
    const isBare =
      last?.type === 'text' && !/['"\]]/.test(scanner.code.charAt(scanner.position - 1))
    if (last && scanner.sees(isBare ? /[({]/y : /\{/y)) break
    const member = last && !isBare ? scanner.take(MEMBER) : undefined
    if (member) parts.push({ type: 'member', name: member[1]?.toLowerCase() ?? 'item' })
    else for (const part of nextParts(scanner)) parts.push(part)
    if (parts.at(-1)?.type === 'block') break
  }
  return { source: scanner.code.slice(start, scanner.position), parts }
}

function nextParts(scanner: Scanner): Part[] {
  const bracket = scanner.take(/[$@]?\(|@?\{/y)?.[0]
  if (bracket) {
    const body = scanner.nested(() => statements(scanner))
    return [{ type: bracket.endsWith('{') ? 'block' : 'group', body }]
  }
  const here = scanner.take(HERE_STRING)
  if (here) return [{ type: 'text', text: here[2] ?? '' }]
  const quoted = scanner.take(/'((?:[^']+|'')*)'?/y)
  if (quoted) return [{ type: 'text', text: quoted[1]?.replaceAll("''", "'") ?? '' }]
  if (!scanner.take(/"/y)) return [piece(scanner, /\[[\w.]+\]|.[^\s;&|(){},>'"$`]*/sy)]

  const parts: Part[] = [{ type: 'text', text: '' }]
  while (!scanner.isDone && !scanner.take(/"(?!")/y)) {
    if (scanner.sees(/\$\(/y)) parts.push(...nextParts(scanner))
    else if (scanner.take(/""/y)) parts.push({ type: 'text', text: '"' })
    else parts.push(piece(scanner, /.[^"$`]*/sy))
  }
  return parts
}

/** A variable, an escaped character, or plain text. */
function piece(scanner: Scanner, plain: RegExp): Part {
  const variable = scanner.take(VARIABLE)
  if (variable) return { type: 'variable', name: variable[1] ?? variable[2] ?? '' }
  const escaped = scanner.take(/`(.)/sy)?.[1]
  const text = escaped ? (ESCAPES[escaped] ?? escaped) : scanner.take(plain)?.[0]
  return { type: 'text', text: text ?? '' }
}
