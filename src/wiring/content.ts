import { UserError } from '../core/errors.ts'
import type { OwnFile, TablePlace, Wire } from '../core/wiring.ts'
import { type Content, type Format, mentionsLauncher } from './format.ts'
import { jsonFormat } from './json-format.ts'
import { tomlFormat, withoutTables } from './toml-format.ts'

/** The wires of one file. They are all of one format. */
export type FileWires = [Wire, ...Wire[]]

const ownFileFormat: Format<OwnFile> = {
  wire: (_file, _content, wires) => wires.at(-1)?.content ?? '',

  // The name is Belay's, so whatever has it is replaced, and put back later.
  hasEntryFor: () => false,

  unwire(_file, content, wires, before) {
    const isBelays = (text: Content | undefined): boolean =>
      mentionsLauncher(text) || wires.some((wire) => wire.content === text)
    if (!isBelays(content)) return content
    return isBelays(before) ? null : (before ?? null)
  },
}

const FORMATS: Record<Wire['kind'], Format<Wire>> = {
  'json-item': jsonFormat,
  'json-property': jsonFormat,
  'toml-table': tomlFormat,
  file: ownFileFormat,
}

const BOM = /^\uFEFF*/

/** Edits the text after any byte order mark, and keeps the mark. */
function edit(file: string, content: Content, change: (body: string) => Content): Content {
  const bom = BOM.exec(content ?? '')?.[0] ?? ''
  try {
    const body = change((content ?? '').slice(bom.length))
    return body === null ? null : bom + body
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new UserError(`${file} is nested too deeply to edit. Check that it is a settings file.`)
  }
}

export function withWires(content: Content, wires: FileWires): Content {
  const { file, kind } = wires[0]
  return edit(file, content, (body) => FORMATS[kind].wire(file, body, wires))
}

export function hasEntryFor(content: Content, wire: Wire): boolean {
  return FORMATS[wire.kind].hasEntryFor(wire.file, (content ?? '').replace(BOM, ''), wire)
}

/** Without the host's own records of Belay. A file that Belay created goes if nothing else is left. */
export function withoutRecords(content: Content, records: TablePlace[], before?: Content): Content {
  const [first] = records
  if (content === null || !first) return content
  const paths = records.map(({ path }) => path)
  const rest = edit(first.file, content, (body) => withoutTables(body, paths))
  return before === null && !rest?.trim() ? null : rest
}

export function withoutWires(content: Content, wires: FileWires, before?: Content): Content {
  if (content === null) return null
  const { file, kind } = wires[0]
  const earlier = before ? before.replace(BOM, '') : before
  return edit(file, content, (body) => FORMATS[kind].unwire(file, body, wires, earlier))
}
