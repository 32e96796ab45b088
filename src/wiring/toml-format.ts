import { TomlError } from 'smol-toml'
import {
  appendTable,
  findTable,
  formatTable,
  joinStatements,
  parseToml,
  replaceTable,
  type Statement,
  splitStatements,
  valueAt,
} from '../config/toml-editor.ts'
import { fields } from '../core/json.ts'
import { lineEndingOf } from '../core/text.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import type { AddTable } from '../core/wiring.ts'
import { type Format, isSameData, lineAt, mentionsLauncher, settingsError } from './format.ts'

function tableAt(file: string, text: string, path: string[]): unknown {
  try {
    return valueAt(parseToml(text), path)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    throw settingsError(file, error.line, causeOfTomlError(error, text), 'Correct it')
  }
}

/** Keys that the user or the host has added to the table do not make it outdated. */
function holds(table: unknown, { value }: AddTable): boolean {
  return Object.entries(value).every(([key, wanted]) => isSameData(fields(table)[key], wanted))
}

function tableText(text: string, path: string[], keep = (_: Statement): boolean => true): string {
  const lines = joinStatements(findTable(text, path).filter(keep))
  return lines === '' || lines.endsWith('\n') ? lines : lines + lineEndingOf(text)
}

/** The lines of Belay's table that Belay did not write. */
function additionsTo(text: string, { path, value }: AddTable): string {
  return tableText(text, path, (line) => {
    if (line.table.length > path.length) return true
    return line.key !== undefined && !(line.key in value)
  })
}

/** The refusal for a file whose inline tables or dotted keys leave no place for a header. */
function shapeFault(text: string, { file, path }: AddTable): Error {
  const statements = splitStatements(text)
  const isOnPath = (keys: string[]): boolean => keys.every((key, depth) => path[depth] === key)
  const index = statements.findIndex(({ kind, table, key, text: line }) => {
    if (kind === 'header') return line.includes('[[') && isOnPath(table)
    return key !== undefined && isOnPath([...table, key])
  })
  const line = lineAt(text, joinStatements(statements.slice(0, Math.max(index, 0))).length)
  const cause = `the table [${path.join('.')}] cannot be edited beside this value`
  return settingsError(file, line, cause, `Write "${path[0]}" as tables with [headers]`)
}

function wireTable(text: string, wire: AddTable): string {
  const present = tableAt(wire.file, text, wire.path)
  if (present !== undefined && holds(present, wire)) return text
  const table = formatTable(wire.path, wire.value, lineEndingOf(text))
  const kept = mentionsLauncher(present) ? additionsTo(text, wire) : ''
  const wired =
    present === undefined ? appendTable(text, table) : replaceTable(text, wire.path, table + kept)
  try {
    if (holds(tableAt(wire.file, wired, wire.path), wire)) return wired
  } catch {
    // The text parsed before the edit, so the fault is its shape and not its syntax.
  }
  throw shapeFault(text, wire)
}

function unwireTable(text: string, wire: AddTable, before: string): string {
  const present = tableAt(wire.file, text, wire.path)
  if (!mentionsLauncher(present) && !holds(present, wire)) return text
  const earlier = tableAt(wire.file, before, wire.path)
  const isUsers = !mentionsLauncher(earlier)
  if (isUsers && isSameData(earlier, present)) return text
  const unwired = replaceTable(text, wire.path, isUsers ? tableText(before, wire.path) : '')
  if (unwired === text) throw shapeFault(text, wire)
  return unwired
}

/** Also removes the headers above them that are left with nothing under them. */
export function withoutTables(text: string, paths: string[][]): string {
  let rest = text
  for (const path of paths) {
    if (findTable(rest, path).length === 0) continue
    rest = replaceTable(rest, path, '')
    for (let depth = path.length - 1; depth > 0; depth--) {
      const parent = path.slice(0, depth)
      if (findTable(rest, parent).length === 1) rest = replaceTable(rest, parent, '')
    }
  }
  return rest
}

export const tomlFormat: Format<AddTable> = {
  wire: (_file, content, wires) => wires.reduce(wireTable, content),

  hasEntryFor: (file, content, { path }) => tableAt(file, content, path) !== undefined,

  unwire(_file, content, wires, before) {
    const unwired = wires.reduceRight(
      (text, wire) => unwireTable(text, wire, before ?? ''),
      content,
    )
    return before === null && unwired.trim() === '' ? null : unwired
  },
}
