import { statSync } from 'node:fs'
import { parse, TomlError } from 'smol-toml'
import * as v from 'valibot'
import { messageOf } from '../core/errors.ts'
import { fields } from '../core/json.ts'
import { didYouMean } from '../core/suggest.ts'
import { readText } from '../system/files.ts'

const LARGEST_FILE = 1024 * 1024

export interface Loaded<Value> {
  value: Value
  /** Each names the file and what to change. A setting with a problem has its default. */
  problems: string[]
}

export function readToml<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): Loaded<v.InferOutput<Schema>> {
  const problems: string[] = []
  let document: unknown = {}
  try {
    document = parseFile(path)
  } catch (error) {
    problems.push(`${path}${describeError(error)}. Its settings are ignored until that is mended.`)
  }
  for (;;) {
    const result = v.safeParse(schema, document, { abortEarly: true })
    if (result.success) return { value: result.output, problems }
    const [issue] = result.issues
    problems.push(`${path}: ${describeIssue(issue, schema)}`)
    if (!dropSetting(issue) || problems.length > 20) document = {}
  }
}

function parseFile(path: string): unknown {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return {}
  if (!stats.isFile() || stats.size > LARGEST_FILE) throw new Error('not a file of at most 1 MiB')
  return parse(readText(path) ?? '')
}

function describeError(error: unknown): string {
  // The rest of a parser's message quotes the file, which may hold a password.
  const [summary] = messageOf(error).split('\n')
  return error instanceof TomlError ? `, line ${error.line}: ${summary}` : `: ${summary}`
}

function describeIssue(issue: v.BaseIssue<unknown>, schema: v.GenericSchema): string {
  const keys = (issue.path ?? []).map(({ key }) => String(key))
  if (issue.expected !== 'never') return `${keys.join('.')} ${issue.message}, so it is ignored.`
  const suggestion = didYouMean(keys.at(-1) ?? '', keysAt(schema, keys.slice(0, -1)))
  return `${keys.join('.')} is not a setting of this file, so it is ignored.${suggestion}`
}

function keysAt(schema: unknown, [key, ...deeper]: string[]): string[] {
  const { entries, value: eachValue } = fields(fields(schema).wrapped ?? schema)
  if (key === undefined) return Object.keys(fields(entries))
  return keysAt(eachValue ?? fields(entries)[key], deeper)
}

/** Removes the innermost setting that holds the fault, so that the others still count. */
function dropSetting({ path = [] }: { path?: readonly v.IssuePathItem[] }): boolean {
  const holder = path.findLast((item) => item.type === 'object' && item.key in item.input)
  return holder?.type === 'object' && delete holder.input[holder.key]
}
