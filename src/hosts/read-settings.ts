import { parse } from 'jsonc-parser'
import { type Fields, fields } from '../core/json.ts'
import { readText } from '../system/files.ts'

/** As much as can be read of a host's own JSON settings. Its faults are the host's to report. */
export function readSettings(file: string): Fields {
  try {
    return fields(parse(readText(file) ?? ''))
  } catch {
    return {}
  }
}
