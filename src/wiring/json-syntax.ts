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

function previousTokenOffset(text: string, offset: number): number {
  const scanner = createScanner(text, true)
  let previous = 0
  for (scanner.scan(); scanner.getTokenOffset() < offset; scanner.scan()) {
    previous = scanner.getTokenOffset()
  }
  return previous
}

/** The tree of a settings file, or undefined when it holds only white space and comments. */
export function parseJsonTree(file: string, text: string): Node | undefined {
  const errors: ParseError[] = []
  const options = { allowEmptyContent: true, allowTrailingComma: file.endsWith('.jsonc') }
  const root = parseTree(text, errors, options)
  const [first] = errors
  if (!first) return root

  const previous = previousTokenOffset(text, first.offset)
  if (text[previous] === ',' && /[\]}]/.test(text.charAt(first.offset))) {
    throw settingsError(file, lineAt(text, previous), 'JSON allows no trailing comma', 'Remove it')
  }
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  throw settingsError(file, lineAt(text, first.offset), `not valid JSON (${problem})`, 'Correct it')
}
