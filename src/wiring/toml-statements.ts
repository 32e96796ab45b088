import { parse } from 'smol-toml'
import { isFields } from '../core/json.ts'

/** A header, a key with its value, or a line with neither. `text` includes the line ending. */
export interface Statement {
  kind: 'header' | 'pair' | 'trivia'
  text: string
  /** The table that the statement opens or lies in. */
  table: string[]
}

// Strings and comments are matched whole, so that the brackets and line breaks in them do not count.
const TOKEN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[[\]{}\n]|$/g

function pathOfHeader(header: string): string[] {
  const path: string[] = []
  let level: unknown = parse(header)
  while (isFields(level)) {
    path.push(...Object.keys(level))
    level = Object.values(level)[0]
  }
  return path
}

function kindOf(text: string): Statement['kind'] {
  const first = text.trimStart().charAt(0)
  if (first === '[') return 'header'
  return first === '' || first === '#' ? 'trivia' : 'pair'
}

/** Cuts valid TOML into statements that join to the same text. smol-toml gives no positions. */
export function statementsOf(source: string): Statement[] {
  const statements: Statement[] = []
  let table: string[] = []
  let start = 0
  let depth = 0
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth += 1
    if (token === ']' || token === '}') depth -= 1
    const end = index + token.length
    if (depth > 0 || (token !== '\n' && token !== '') || end === start) continue
    const text = source.slice(start, end)
    const kind = kindOf(text)
    if (kind === 'header') table = pathOfHeader(text)
    statements.push({ kind, text, table })
    start = end
  }
  return statements
}
