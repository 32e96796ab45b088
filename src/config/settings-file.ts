import { statSync } from 'node:fs'
import { parse, TomlError } from 'smol-toml'
import { messageOf } from '../core/errors.ts'
import type { Fields } from '../core/json.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import { readText } from '../system/files.ts'
import { keepSoundTables } from './sound-tables.ts'
import { splitStatements } from './toml-editor.ts'

const LARGEST_FILE = 1024 * 1024

/** A `config.toml` as it was written. Each table is checked by the plugin that owns it. */
export interface SettingsFile {
  path: string
  tables: Fields
  text?: string
  /** Why the file, or a part of it, is ignored. */
  problem?: string
}

export function readSettingsFile(path: string): SettingsFile {
  let text = ''
  try {
    text = readSmallFile(path)
    return { path, tables: parse(text), text }
  } catch (error) {
    const sound = keepSoundTables(text)
    const tables = parse(sound)
    const ignored =
      Object.keys(tables).length > 0
        ? 'Each table or rule with such a mistake is ignored, and the others still apply.'
        : 'Its settings are ignored until that is fixed.'
    const problem = `${path}${describeError(error, text)}. ${ignored}`
    return { path, tables, text: sound, problem }
  }
}

const entryLines = new WeakMap<SettingsFile, Map<string, number[]>>()

/** The line of each `[[name]]`, or else of the one statement that sets `name`. */
export function linesOfEntries(file: SettingsFile, name: string): number[] {
  const lines = entryLines.get(file) ?? findEntryLines(file.text ?? '')
  entryLines.set(file, lines)
  return lines.get(name) ?? []
}

function findEntryLines(source: string): Map<string, number[]> {
  const lines = new Map<string, number[]>()
  let line = 1
  for (const { kind, table, key, text } of splitStatements(source)) {
    const [name, deeper] = kind === 'pair' ? [...table, key] : table
    if (kind !== 'trivia' && name !== undefined && deeper === undefined) {
      if (!lines.has(name)) lines.set(name, [])
      lines.get(name)?.push(line)
    }
    line += text.split('\n').length - 1
  }
  return lines
}

function readSmallFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return ''
  if (!stats.isFile() || stats.size > LARGEST_FILE) throw new Error('not a file of at most 1 MiB')
  return readText(path) ?? ''
}

function describeError(error: unknown, text: string): string {
  return error instanceof TomlError
    ? `, line ${error.line}: ${causeOfTomlError(error, text)}`
    : `: ${messageOf(error)}`
}
