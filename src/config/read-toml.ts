import { statSync } from 'node:fs'
import { parse, TomlError } from 'smol-toml'
import * as v from 'valibot'
import { messageOf } from '../core/errors.ts'
import { fields } from '../core/json.ts'
import { didYouMean } from '../core/suggest.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import { readText } from '../system/files.ts'

const LARGEST_FILE = 1024 * 1024
const MOST_FAULTS = 20

export interface Fault {
  /** The dotted key of the setting that is ignored. Absent when the whole file is. */
  key?: string
  value?: unknown
  /** Names the file and what to change. */
  problem: string
}

/** A setting with a fault has its default. */
export function readToml<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): { value: v.InferOutput<Schema>; faults: Fault[] } {
  const faults: Fault[] = []
  let text = ''
  let document: unknown = {}
  try {
    text = readSmallFile(path)
    document = parse(text)
  } catch (error) {
    const cause = describeError(error, text)
    faults.push({ problem: `${path}${cause}. Its settings are ignored until that is mended.` })
  }
  for (;;) {
    const result = v.safeParse(schema, document, { abortEarly: true })
    if (result.success) return { value: result.output, faults }
    const [issue] = result.issues
    const problem = `${path}: ${describeIssue(issue, schema)}`
    if (dropSetting(issue) && faults.length < MOST_FAULTS) {
      faults.push({ key: v.getDotPath(issue) ?? undefined, value: issue.input, problem })
    } else {
      faults.push({ problem })
      document = {}
    }
  }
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
