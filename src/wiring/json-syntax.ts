import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { faultAt, lineAt } from './format.ts'

/** The offset of the first token at or after `offset`, past white space and comments. */
export function nextToken(text: string, offset: number): number {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset)
  scanner.scan()
  return scanner.getTokenOffset()
}

function previousToken(text: string, offset: number): number {
  const scanner = createScanner(text, true)
  let previous = 0
  for (scanner.scan(); scanner.getTokenOffset() < offset; scanner.scan()) {
    previous = scanner.getTokenOffset()
  }
  return previous
}

/** The tree of a settings file, or undefined when it holds only white space and comments. */
export function parseSettings(file: string, text: string): Node | undefined {
  const errors: ParseError[] = []
  const options = { allowEmptyContent: true, allowTrailingComma: file.endsWith('.jsonc') }
  const root = parseTree(text, errors, options)
  const [first] = errors
  if (!first) return root

  const previous = previousToken(text, first.offset)
  if (text[previous] === ',' && /[\]}]/.test(text.charAt(first.offset))) {
    throw faultAt(file, lineAt(text, previous), 'JSON allows no trailing comma', 'Remove it')
  }
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  throw faultAt(file, lineAt(text, first.offset), `not valid JSON (${problem})`, 'Correct it')
}
