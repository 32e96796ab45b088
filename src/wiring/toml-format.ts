import { parse, stringify, TomlError } from 'smol-toml'
import { type Fields, fields } from '../core/json.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import type { AddTable } from '../core/wiring.ts'
import {
  type Format,
  faultAt,
  isSameData,
  lineAt,
  lineEndingOf,
  mentionsLauncher,
} from './format.ts'
import { type Statement, statementsOf } from './toml-statements.ts'

const parseToml = (text: string): Fields => parse(text, { integersAsBigInt: 'asNeeded' })
const join = (statements: Statement[]): string => statements.map(({ text }) => text).join('')

function tableAt(file: string, text: string, path: string[]): unknown {
  try {
    return path.reduce<unknown>((table, key) => fields(table)[key], parseToml(text))
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    throw faultAt(file, error.line, causeOfTomlError(error, text), 'Correct it')
  }
}

/** Keys that the user or the host has added to the table do not make it outdated. */
function holds(table: unknown, { value }: AddTable): boolean {
  return Object.entries(value).every(([key, wanted]) => isSameData(fields(table)[key], wanted))
}

/** Whether the statement belongs to the table at `path` or to one below it. */
function isUnder(path: string[], { kind, table }: Statement): boolean {
  return kind !== 'trivia' && path.every((key, depth) => table[depth] === key)
}

function render({ path, value }: AddTable, eol: string): string {
  const nested = path.reduceRight<Fields>((inner, key) => ({ [key]: inner }), value)
  return `${stringify(nested).trim()}\n`.replaceAll('\n', eol)
}

function append(text: string, table: string): string {
  const eol = lineEndingOf(table)
  if (text === '') return table
  return text.endsWith('\n') ? text + eol + table : text + eol + eol + table.trimEnd()
}

/** Puts `replacement` where the table starts. Comments between its lines stay. */
function replaceTable(text: string, path: string[], replacement: string): string {
  const statements = statementsOf(text)
  const start = statements.findIndex((statement) => isUnder(path, statement))
  if (start < 0) return text
  const above = statements.slice(0, start)
  const below = statements.slice(start).filter((statement) => !isUnder(path, statement))
  if (replacement === '' && above.at(-1)?.text.trim() === '') above.pop()
  const result = join(above) + replacement + join(below)
  return text.endsWith('\n') ? result : result.replace(/\r?\n$/, '')
}

function tableText(text: string, path: string[], keep = (_: Statement): boolean => true): string {
  const lines = join(statementsOf(text).filter((line) => isUnder(path, line) && keep(line)))
  return lines === '' || lines.endsWith('\n') ? lines : lines + lineEndingOf(text)
}

/** The lines of Belay's table that Belay did not write. */
function additionsTo(text: string, { path, value }: AddTable): string {
  return tableText(text, path, (line) => {
    if (line.table.length > path.length) return true
    return line.kind === 'pair' && !Object.keys(parseToml(line.text)).some((key) => key in value)
  })
}

/** The refusal for a file whose inline tables or dotted keys leave no place for a header. */
function shapeFault(text: string, { file, path }: AddTable): Error {
  const statements = statementsOf(text)
  const index = statements.findIndex(({ kind, table, text: line }) => {
    if (kind === 'trivia') return false
    if (kind === 'header') return line.includes('[[') && table.every((key, at) => path[at] === key)
    const keys = [...table, ...Object.keys(parseToml(line))]
    return keys.every((key, at) => path[at] === key)
  })
  const line = lineAt(text, join(statements.slice(0, Math.max(index, 0))).length)
  const cause = `the table [${path.join('.')}] cannot be edited beside this value`
  return faultAt(file, line, cause, `Write "${path[0]}" as tables with [headers]`)
}

function wireTable(text: string, wire: AddTable): string {
  const present = tableAt(wire.file, text, wire.path)
  if (present !== undefined && holds(present, wire)) return text
  const table = render(wire, lineEndingOf(text))
  const kept = mentionsLauncher(present) ? additionsTo(text, wire) : ''
  const wired =
    present === undefined ? append(text, table) : replaceTable(text, wire.path, table + kept)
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

export const tomlFormat: Format<AddTable> = {
  wire: (_file, content, wires) => wires.reduce(wireTable, content),

  unwire(_file, content, wires, before) {
    const unwired = wires.reduceRight(
      (text, wire) => unwireTable(text, wire, before ?? ''),
      content,
    )
    return before === null && unwired.trim() === '' ? null : unwired
  },
}
