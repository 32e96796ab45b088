import {
  type ArithmeticCommandExpansion,
  type CommandExpansionPart,
  forEachChild,
  type HereDocBody,
  type ProcessSubstitutionPart,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import { expandBraces, hasBraces } from './braces.ts'
import { type Frame, stream, subshell } from './frame.ts'
import { expandParameter, lookUp } from './parameters.ts'
import { approximate, join, unknown, type Value } from './value.ts'
import { respellWindowsPath } from './windows-words.ts'

type Substitution = CommandExpansionPart | ProcessSubstitutionPart | ArithmeticCommandExpansion

/** A part of a word, or the gap at which the word splits in two. */
type Piece = Value | 'gap'

/**
 * The arguments that a word becomes. The commands in it are recorded, and join the writers of
 * `frame.stdout`, so callers pass a frame whose output is captured.
 */
export function expandWord(written: Word, frame: Frame): Value[] {
  const word = respell(written, frame)
  if (!word.parts) return [withTilde(word, frame)]
  const fields: Value[][] = []
  for (const each of expandBraces(word, frame)) {
    fields.push(hasBraces(each) ? [approximate('')] : [])
    for (const piece of wordPieces(each, frame, false)) {
      if (piece === 'gap') fields.push([])
      else fields.at(-1)?.push(piece)
    }
  }
  return fields.filter((field) => field.length > 0).map((field) => join(field, ''))
}

/** A word where the shell does not split it, as in an assignment. */
export function expandText(written: Word, frame: Frame): Value {
  const word = respell(written, frame)
  return word.parts ? glue(wordPieces(word, frame, true)) : withTilde(word, frame)
}

export function expandHeredoc(body: HereDocBody, frame: Frame): Value {
  // Asking for the parts costs far more than looking for what could start one.
  const parts = body.text.includes('$') || body.text.includes('`') ? body.parts : undefined
  return parts ? glue(parts.flatMap((part) => pieces(part, frame, true))) : { text: body.text }
}

/** Records the commands inside a node whose value does not matter, such as a test. */
export function runSubstitutions(node: SyntaxNode, frame: Frame): void {
  const pending = [node]
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ('script' in next) {
      substitute(next, frame)
    } else {
      const children: SyntaxNode[] = []
      forEachChild(next, (child) => children.push(child))
      for (const child of children.reverse()) pending.push(child)
    }
  }
}

function respell(word: Word, { scope }: Frame): Word {
  return scope.machine.paths.separator === '\\' ? respellWindowsPath(word) : word
}

function glue(all: Piece[]): Value {
  const values = all.map((piece) => (piece === 'gap' ? { text: ' ' } : piece))
  return join(values, '')
}

function wordPieces(word: Word, frame: Frame, isQuoted: boolean): Piece[] {
  if (!word.parts) return [withTilde(word, frame)]
  return word.parts.flatMap((part, index) =>
    index === 0 && part.type === 'Literal' ? withTilde(part, frame) : pieces(part, frame, isQuoted),
  )
}

function withTilde({ text, value }: Pick<Word, 'text' | 'value'>, frame: Frame): Value {
  if (!text.startsWith('~')) return { text: value }
  const [prefix = ''] = value.split('/', 1)
  const name = { '~': 'HOME', '~+': 'PWD', '~-': 'OLDPWD' }[prefix]
  const folder = name ? lookUp(name, frame)?.[0] : undefined
  return folder ? { ...folder, text: folder.text + value.slice(prefix.length) } : unknown(value)
}

function pieces(part: WordPart, frame: Frame, isQuoted: boolean): Piece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value }]
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ text: '' }]
      return part.parts.flatMap((child) => pieces(child, frame, true))
    case 'Glob':
    case 'ExtendedGlob':
      runSubstitutions(part, frame)
      return [{ text: part.text, isGlob: !isQuoted }]
    case 'SimpleExpansion':
      return split(lookUp(part.text.slice(1), frame), part.text, isQuoted)
    case 'ParameterExpansion': {
      const { operation, index } = part
      const word = operation && 'operand' in operation ? operation.operand : undefined
      if (index) runSubstitutions(index, frame)
      if (operation && !word) runSubstitutions(operation, frame)
      const operand = word ? expandText(word, frame) : { text: '' }
      return split(expandParameter(part, operand, frame), part.text, isQuoted)
    }
    case 'CommandExpansion':
      return split(substitute(part, frame), part.text, isQuoted)
    default:
      runSubstitutions(part, frame)
      return [unknown(part.text)]
  }
}

function split(items: readonly Value[] | undefined, written: string, isQuoted: boolean): Piece[] {
  if (!items) return [unknown(written)]
  if (isQuoted && items.length === 0 && !written.includes('@')) return [{ text: '' }]
  return items.flatMap((item, index) => {
    const own = isQuoted || item.isUnknown ? [item] : splitAtSpaces(item.text)
    return index > 0 ? ['gap' as const, ...own] : own
  })
}

function splitAtSpaces(value: string): Piece[] {
  const runs = value.match(/[ \t\n]+|[^ \t\n]+/g) ?? []
  return runs.map((text) => (/^[ \t\n]/.test(text) ? 'gap' : { text, isGlob: /[*?[]/.test(text) }))
}

/** Records a substitution's commands, and gives what it prints if that is certain. */
function substitute(part: Substitution, frame: Frame): Value[] | undefined {
  const isReader = part.type === 'ProcessSubstitution' && part.operator === '>'
  const stdout = { ...stream(isReader ? 'terminal' : 'captured'), writers: frame.stdout.writers }
  // It can read what is piped in, but the command around it remains the pipe's reader.
  const stdin = frame.stdin && { ...frame.stdin, writers: [] }
  const inner = { ...subshell(frame), stdin, stdout, reads: [], writes: [], truncates: [] }
  const code = part.text.slice(part.text.startsWith('`') ? 1 : 2, -1)
  frame.analysis.runCode(code, inner, part.script)

  const [printed, ...others] = stdout.chunks
  if (stdout.chunks.some((chunk) => chunk?.isApproximate) || stdout.writers.at(-1)?.isApproximate) {
    return [approximate(part.text)]
  }
  if (!printed || others.length > 0) return undefined
  let end = printed.text.length
  while (printed.text[end - 1] === '\n') end--
  return [{ ...printed, text: printed.text.slice(0, end) }]
}
