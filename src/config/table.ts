import * as v from 'valibot'
import { UserError } from '../core/errors.ts'
import { type Fields, fields, isFields } from '../core/json.ts'
import type { Parsed } from '../core/plugin.ts'
import { didYouMean } from '../core/suggest.ts'
import type { SettingsFile } from './settings-file.ts'

const MOST_PROBLEMS = 20
const NO_SETTINGS = {}

export interface Checked<Value> {
  value: Value
  /** Each names the file and what to change. */
  problems: string[]
}

/** The user's file, and the repository's if it has one. */
export interface SettingsFiles {
  user: SettingsFile
  repository?: SettingsFile
}

/** The parts of a plugin that describe its table. */
export interface TableOwner<Schemas extends v.ObjectEntries = v.ObjectEntries> {
  name: string
  settings?: Schemas
  repositorySettings?: readonly string[]
}

/** One table of the user's file, tightened by the repository's. A faulty setting has its default. */
export function readTable<Schemas extends v.ObjectEntries>(
  { name, settings, repositorySettings = [] }: TableOwner<Schemas>,
  { user, repository }: SettingsFiles,
): Checked<Parsed<Schemas>> {
  const parsed = parseOnce(user, name, settings ?? NO_SETTINGS)
  const value = { ...parsed.value }
  const problems = [...parsed.problems]
  if (repository?.tables[name] !== undefined) {
    const schemas = repositorySettings.map((key) => [
      key,
      tighteningOf(settings?.[key], value[key]),
    ])
    const tighter = parseTable(repository, name, Object.fromEntries(schemas))
    for (const [key, setting] of Object.entries(tighter.value)) {
      value[key] = Array.isArray(setting) ? [value[key] ?? [], setting].flat() : setting
    }
    problems.push(...tighter.problems)
  }
  return { value: value as Parsed<Schemas>, problems }
}

/** Whether a mistake may have put a default in place of the user's setting. Delete nothing by it then. */
export function isInDoubt({ name, settings }: TableOwner, { user }: SettingsFiles): boolean {
  const { problems } = parseOnce(user, name, settings ?? NO_SETTINGS)
  return user.problem !== undefined || problems.length > 0
}

/** What a repository may write for a setting: more of a list, or `false`. Nothing here loosens. */
function tighteningOf(schema: unknown, current: unknown): v.ObjectEntries[string] {
  const list = Array.isArray(current) && (schema as v.GenericSchema)
  return v.exactOptional(list || v.literal(false, 'can only be switched off by a repository'))
}

type Table = Checked<Record<string, unknown>>
type ParsedTable = { schemas: v.ObjectEntries; table: Table }

const parsedTables = new WeakMap<SettingsFile, Map<string, ParsedTable>>()

/** Every event reads every table, and a file that has not changed is the same object. */
function parseOnce(file: SettingsFile, name: string, schemas: v.ObjectEntries): Table {
  const known = parsedTables.get(file) ?? new Map<string, ParsedTable>()
  const last = known.get(name)
  if (last?.schemas === schemas) return last.table
  const table = parseTable(file, name, schemas)
  parsedTables.set(file, known.set(name, { schemas, table }))
  return table
}

function parseTable({ path, tables }: SettingsFile, name: string, schemas: v.ObjectEntries): Table {
  const schema = v.strictObject(schemas)
  const problems: string[] = []
  const written = tables[name] ?? {}
  if (!isFields(written)) problems.push(`${path}: ${name} must be a table, so it is ignored.`)
  let table = fields(written)
  for (;;) {
    const result = v.safeParse(schema, table, { abortEarly: true })
    if (result.success) return { value: result.output, problems }
    const [issue] = result.issues
    const keys = (issue.path ?? []).map(({ key }) => String(key))
    const problem = `${path}: ${[name, ...keys].join('.')} ${describeIssue(issue, schema, keys)}`
    if (Object.keys(table).length === 0) {
      // It has no default to fall back on.
      throw new UserError(problems.find((each) => each.includes(`.${keys[0]} `)) ?? problem)
    }
    problems.push(problem)
    table = problems.length < MOST_PROBLEMS ? without(table, keys) : {}
  }
}

function describeIssue(issue: v.BaseIssue<unknown>, schema: unknown, keys: string[]): string {
  if (issue.input === undefined) return 'must be set.'
  if (issue.expected === 'never') {
    return describeUnknownKey(keys.at(-1) ?? '', keysAt(schema, keys.slice(0, -1)))
  }
  const hasOwnMessage = !issue.message.startsWith('Invalid ')
  // Valibot's own message would quote the value, which may be a secret.
  const expected = `is not valid (expected ${issue.expected ?? issue.type})`
  return `${hasOwnMessage ? issue.message : expected}, so it is ignored.`
}

export function describeUnknownKey(key: string, known: readonly string[]): string {
  return `is not a setting of this file, so it is ignored.${didYouMean(key, known)}`
}

function keysAt(schema: unknown, [key, ...deeper]: string[]): string[] {
  const { entries, value: eachValue } = fields(fields(schema).wrapped ?? schema)
  if (key === undefined) return Object.keys(fields(entries))
  return keysAt(eachValue ?? fields(entries)[key], deeper)
}

/** The table without the innermost setting on this path, so that the others still count. */
function without(table: Fields, [key = '', ...deeper]: string[]): Fields {
  if (!Object.hasOwn(table, key)) return {}
  const { [key]: value, ...others } = table
  const holdsIt = deeper.length > 0 && Object.hasOwn(fields(value), deeper[0] ?? '')
  return holdsIt ? { ...others, [key]: without(fields(value), deeper) } : others
}
