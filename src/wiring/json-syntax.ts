import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { lineAt, settingsError } from './format.ts'

/** The offset of the first token at or after `offset`, past white space and comments. */
export function nextTokenOffset(text: string, offset: number): number {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset)
  scanner.scan()
  return scanner.getTokenOffset()
}

/** The tree of a settings file, or undefined when it holds only white space and comments. */
export function parseJsonTree(file: string, text: string): Node | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowEmptyContent: true, allowTrailingComma: true })
  const [first] = errors
  if (!first) return root

  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  throw settingsError(file, lineAt(text, first.offset), `not valid JSON (${problem})`, 'Correct it')
}
