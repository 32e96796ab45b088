// Edits valid TOML statement by statement, so that every other byte stays as the user wrote it.
import { parse, stringify } from 'smol-toml'
import { type Fields, fields, isFields } from '../core/json.ts'
import { lineEndingOf } from '../core/text.ts'

/** A header, a key with its value, or a line with neither. */
export interface Statement {
  kind: 'header' | 'pair' | 'trivia'
  /** With its line ending. */
  text: string
  /** The table that the statement opens or lies in. */
  table: string[]
  /** A pair's first key: `a` in `a.b = 1`. */
  key?: string
}

/** A boolean in a top-level table. Both names are bare keys. */
export interface Flag {
  table: string
  key: string
  /** Written beside the flag when it is added. */
  comment: string
}

// Strings and comments are matched whole, so that the brackets and line breaks in them do not count.
const TOKEN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[[\]{}\n]|$/g

export function parseToml(text: string): Fields {
  return parse(text, { integersAsBigInt: 'asNeeded' })
}

/** The statements join to the same text again. smol-toml itself gives no positions. */
export function splitStatements(source: string): Statement[] {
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
    if (kind === 'header') table = parseHeader(text)
    const [key] = kind === 'pair' ? Object.keys(parseToml(text)) : []
    statements.push({ kind, text, table, key })
    start = end
  }
  return statements
}

export function joinStatements(statements: Statement[]): string {
  return statements.map(({ text }) => text).join('')
}

/** The statements of the table at `path` and of the tables below it. */
export function findTable(source: string, path: string[]): Statement[] {
  return splitStatements(source).filter((statement) => belongsTo(path, statement))
}

export function formatTable(path: string[], value: Fields, eol: string): string {
  const nested = path.reduceRight<Fields>((inner, key) => ({ [key]: inner }), value)
  return `${stringify(nested).trim()}\n`.replaceAll('\n', eol)
}

/** Adds it after a blank line. A file that had no final line break still has none. */
export function appendTable(source: string, table: string): string {
  const eol = lineEndingOf(table)
  if (source === '') return table
  return source.endsWith('\n') ? source + eol + table : source + eol + eol + table.trimEnd()
}

/** Puts `replacement` where the table starts. Comments between its lines stay. */
export function replaceTable(source: string, path: string[], replacement: string): string {
  const statements = splitStatements(source)
  const start = statements.findIndex((statement) => belongsTo(path, statement))
  if (start < 0) return source
  const above = statements.slice(0, start)
  const below = statements.slice(start).filter((statement) => !belongsTo(path, statement))
  if (replacement === '' && above.at(-1)?.text.trim() === '') above.pop()
  const result = joinStatements(above) + replacement + joinStatements(below)
  return source.endsWith('\n') ? result : result.replace(/\r?\n$/, '')
}

/**
 * Changes the flag where it is written, or adds a line in the style of its table. Returns nothing
 * if the flag has a value of another type, or would have to be added to an inline table.
 */
export function setFlag(source: string, flag: Flag, value: boolean): string | undefined {
  const edited = editFlag(source, flag, value)
  try {
    return valueAt(parseToml(edited), [flag.table, flag.key]) === value ? edited : undefined
  } catch {
    return undefined
  }
}

export function valueAt(document: Fields, path: string[]): unknown {
  return path.reduce<unknown>((table, key) => fields(table)[key], document)
}

function editFlag(source: string, { table, key, comment }: Flag, value: boolean): string {
  const statements = splitStatements(source)
  const eol = lineEndingOf(source)
  const line = `${key} = ${value} # ${comment}`
  const inTable = statements.filter((each) => (each.table[0] ?? each.key) === table)

  const holder = inTable.find((each) => each.kind === 'pair' && defines(each, [table, key]))
  const header = inTable.find((each) => each.kind === 'header' && each.table.length === 1)
  const dottedPair = inTable.find((each) => each.table.length === 0)
  if (holder) {
    const assignment = new RegExp(`(\\b${key}["']?\\s*=\\s*)(?:true|false)`)
    holder.text = holder.text.replace(assignment, `$1${value}`)
  } else if (header) {
    header.text += header.text.endsWith('\n') ? line + eol : eol + line
  } else if (dottedPair) {
    dottedPair.text = `${table}.${line}${eol}${dottedPair.text}`
  } else {
    return appendTable(source, `[${table}]${eol}${line}${eol}`)
  }
  return joinStatements(statements)
}

function defines({ table, text }: Statement, path: string[]): boolean {
  const isOnPath = table.length < path.length && table.every((key, depth) => path[depth] === key)
  return isOnPath && valueAt(parseToml(text), path.slice(table.length)) !== undefined
}

function belongsTo(path: string[], { kind, table }: Statement): boolean {
  return kind !== 'trivia' && path.every((key, depth) => table[depth] === key)
}

function kindOf(text: string): Statement['kind'] {
  const first = text.trimStart().charAt(0)
  if (first === '[') return 'header'
  return first === '' || first === '#' ? 'trivia' : 'pair'
}

function parseHeader(header: string): string[] {
  const path: string[] = []
  let level: unknown = parse(header)
  while (isFields(level)) {
    path.push(...Object.keys(level))
    level = Object.values(level)[0]
  }
  return path
}
