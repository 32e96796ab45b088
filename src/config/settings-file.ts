import { statSync } from 'node:fs'
import { parse, TomlError } from 'smol-toml'
import { messageOf } from '../core/errors.ts'
import type { Fields } from '../core/json.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import { readText } from '../system/files.ts'

const LARGEST_FILE = 1024 * 1024

/** A `config.toml` as it was written. Each table is checked by the plugin that owns it. */
export interface SettingsFile {
  path: string
  tables: Fields
  /** Why the whole file is ignored. */
  problem?: string
}

export function readSettingsFile(path: string): SettingsFile {
  let text = ''
  try {
    text = readSmallFile(path)
    return { path, tables: parse(text) }
  } catch (error) {
    const cause = describeError(error, text)
    const problem = `${path}${cause}. Its settings are ignored until that is mended.`
    return { path, tables: {}, problem }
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
