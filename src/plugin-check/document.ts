import { printParseErrorCode, visit } from 'jsonc-parser'
import { finding, quoted, type SourceLocation } from './finding.ts'
import { type Checking, type Folder, readBytes } from './folder.ts'

const MOST_DEPTH = 64

/** A JSON value with its file and line. An object has `members`, a list has `items`. */
export interface JsonNode extends SourceLocation {
  members?: Map<string, JsonNode>
  items?: JsonNode[]
  literal?: unknown
}

export function member(value: JsonNode | undefined, key: string): JsonNode | undefined {
  return value?.members?.get(key)
}

export function stringOf(value: JsonNode | undefined): string | undefined {
  return typeof value?.literal === 'string' ? value.literal : undefined
}

/** For a field that takes one value or a list of them. */
export function oneOrMany(value: JsonNode | undefined): JsonNode[] {
  return value ? (value.items ?? [value]) : []
}

/** Whether it is `{}` or `[]`. */
export function isEmpty({ members, items }: JsonNode): boolean {
  return (members?.size ?? items?.length) === 0
}

/** The `hooks` field, unless it is empty, which is how a manifest switches hooks off. */
export function hooksIn(holder: JsonNode): JsonNode | undefined {
  const hooks = member(holder, 'hooks')
  return hooks && !isEmpty(hooks) ? hooks : undefined
}

/** Every string value in it, at any depth. */
export function stringsIn({ members, items, literal }: JsonNode): string[] {
  if (typeof literal === 'string') return [literal]
  return [...(members?.values() ?? items ?? [])].flatMap(stringsIn)
}

export function* readDocument(
  folder: Pick<Folder, 'read'>,
  file: string,
): Checking<JsonNode | undefined> {
  const bytes = yield* readBytes(folder, file)
  if (!bytes) return undefined
  try {
    const root = parse(file, new TextDecoder().decode(bytes))
    if (root?.members) return root
    yield finding('malformed', { file }, 'It must hold one JSON object.')
  } catch (error) {
    if (!(error instanceof Malformed)) throw error
    yield finding('malformed', { file, line: error.line }, error.message)
  }
  return undefined
}

class Malformed extends Error {
  readonly line: number

  constructor(lineIndex: number, message: string) {
    super(message)
    this.line = lineIndex + 1
  }
}

function parse(file: string, text: string): JsonNode | undefined {
  const roots: JsonNode[] = []
  const open: JsonNode[] = [{ file, items: roots }]
  let key = ''

  function add(lineIndex: number, content: Omit<JsonNode, keyof SourceLocation>): void {
    const value = { file, line: lineIndex + 1, ...content }
    open.at(-1)?.members?.set(key, value)
    open.at(-1)?.items?.push(value)
    if (value.members || value.items) open.push(value)
    if (open.length > MOST_DEPTH) throw new Malformed(lineIndex, 'It is nested too deeply.')
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => add(line, { members: new Map() }),
      onArrayBegin: (_offset, _length, line) => add(line, { items: [] }),
      onLiteralValue: (literal, _offset, _length, line) => add(line, { literal }),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(name, _offset, _length, line) {
        // Parsers differ on which of the two counts, so one could hide the other.
        if (member(open.at(-1), name)) throw new Malformed(line, `${quoted(name)} is given twice.`)
        key = name
      },
      onError(code, _offset, _length, line) {
        throw new Malformed(line, `It is not valid JSON (${printParseErrorCode(code)}).`)
      },
    },
    { disallowComments: true },
  )
  return roots[0]
}
