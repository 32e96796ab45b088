// What can be kept of a settings file that does not parse, so that one typo does not lift every rule.
import { parse } from 'smol-toml'

const BEFORE_HEADER = /^(?=[ \t]*\[)/m
const SINGLE_TABLE = /^\s*\[\s*([^[\]\s]+)/

/** The text with blank lines in place of each table that has a mistake or is written twice. */
export function keepSoundTables(text: string): string {
  const tables = text.split(BEFORE_HEADER)
  const repeated = repeatedNames(tables)
  const isSound = (table: string): boolean => parses(table) && !repeated.has(nameOf(table))
  const kept = tables.map((table) => (isSound(table) ? table : blanked(table))).join('')
  return parses(kept) ? kept : ''
}

function repeatedNames(tables: string[]): Set<string | undefined> {
  const seen = new Set<string>()
  const repeated = new Set<string>()
  for (const name of tables.flatMap((table) => nameOf(table) ?? [])) {
    if (seen.has(name)) repeated.add(name)
    seen.add(name)
  }
  return repeated
}

/** Nothing for an entry such as `[[rules]]`, which may come many times. */
function nameOf(table: string): string | undefined {
  return SINGLE_TABLE.exec(table)?.[1]
}

function blanked(table: string): string {
  return table.replace(/[^\n]+/g, '')
}

function parses(text: string): boolean {
  try {
    parse(text)
    return true
  } catch {
    return false
  }
}
