import { applyEdits, type JSONPath, modify } from 'jsonc-parser'
import { readText, writeAtomically } from '../../src/system/files.ts'

/** Sets one value in a JSON file, keeping its other settings and its comments. */
export function setJson(file: string, path: JSONPath, value: unknown): void {
  const source = readText(file) ?? '{}'
  writeAtomically(file, applyEdits(source, modify(source, path, value, {})))
}
