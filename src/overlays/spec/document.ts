import { parse as parseToml, TomlError } from 'smol-toml'
import { messageOf, UserError } from '../../core/errors.ts'
import { type Fields, isFields } from '../../core/json.ts'
import { causeOfTomlError } from '../../core/toml-fault.ts'
import { DEEPEST, parseStrictJson } from './strict-json.ts'
import { parseStrictYaml } from './strict-yaml.ts'
import { MANIFEST_FILES } from './vocabulary.ts'

const LARGEST_MANIFEST = 1024 * 1024
const FORMATS = new Map<string, (text: string) => unknown>([
  ['toml', (text) => parseToml(text, { integersAsBigInt: true, maxDepth: DEEPEST })],
  ['yaml', parseStrictYaml],
  ['yml', parseStrictYaml],
  ['json', parseStrictJson],
])

/** The data in an overlay's manifest, whichever file and format it is in. Integers are `bigint`. */
export function readDocument(contents: ReadonlyMap<string, Buffer>): Fields {
  const [name, second] = MANIFEST_FILES.filter((each) => contents.has(each))
  if (second) throw new UserError(`It has both ${name} and ${second} (two-manifests). Keep one.`)
  const bytes = name && contents.get(name)
  if (!bytes) return {}
  let text = ''
  try {
    const isFrontMatter = name.endsWith('.md')
    const head = isFrontMatter ? frontMatterOf(bytes) : bytes
    if (head.length > LARGEST_MANIFEST) throw new Error('it is over 1 MiB (too-large)')
    text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: isFrontMatter }).decode(head)
    return parse(text, isFrontMatter ? 'yaml' : 'toml', isFrontMatter ? 1 : 0)
  } catch (error) {
    const fault =
      error instanceof TomlError
        ? `, line ${error.line}: ${causeOfTomlError(error, text)}`
        : `: ${messageOf(error).split('\n')[0]?.replace(/[.:]$/, '')}`
    throw new UserError(`${name}${fault}. Correct it.`)
  }
}

function parse(text: string, usualFormat: string, linesAbove: number): Fields {
  const [formatLine = ''] = text.match(/^#!.*/) ?? []
  const format = formatLine ? formatNamedBy(formatLine) : usualFormat
  const parser = FORMATS.get(format)
  if (!parser) {
    throw new Error(
      `its #! line must name toml, yaml or json (${format ? 'unsupported-format' : 'no-format-named'})`,
    )
  }
  const body = text.slice(formatLine.length)
  if (body.startsWith('\ufeff')) throw new Error('it has a second byte order mark')
  const document = /^[ \t\r\n]*$/.test(body) ? {} : parser('\n'.repeat(linesAbove) + body)
  if (!isFields(document)) throw new Error('it must be a mapping (not-a-mapping)')
  checkValues(document, 1)
  return document
}

function formatNamedBy(line: string): string {
  const word =
    line
      .slice(2)
      .split(/[ \t\f\r]+/)
      .findLast(Boolean) ?? ''
  return word
    .replace(/^.*[/\\]/, '')
    .replace(/^\.+/, '')
    .toLowerCase()
}

/** As bytes, since the body below it need not be text. */
function frontMatterOf(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1', 0, LARGEST_MANIFEST + 64)
  const [opening] = text.match(/^(\xef\xbb\xbf)?---[ \t]*\r?(\n|$)/) ?? []
  if (opening === undefined) {
    const looksFenced = /^(#!.*\r?\n)?(\s|\xef\xbb\xbf)*(---|\.\.\.)/.test(text)
    if (looksFenced) throw new Error('its first line must be just --- (malformed-fence)')
    return Buffer.alloc(0)
  }
  const end = text.slice(opening.length).search(/(?<=^|\n)(---|\.\.\.)[ \t]*\r?(\n|$)/)
  if (end >= 0) return bytes.subarray(opening.length, opening.length + end)
  if (bytes.length > LARGEST_MANIFEST) return bytes
  throw new Error('its front matter has no closing --- (unterminated-front-matter)')
}

function checkValues(value: unknown, depth: number): void {
  if (value === null || value instanceof Date) throw new Error('a value may not be null or a date')
  const isOutOfRange =
    (typeof value === 'number' && !Number.isFinite(value)) ||
    (typeof value === 'bigint' && BigInt.asIntN(64, value) !== value)
  if (isOutOfRange) throw new Error('a number is out of range')
  if (typeof value !== 'object') return
  if (depth > DEEPEST) throw new Error(`it is nested more than ${DEEPEST} deep`)
  for (const inner of Object.values(value)) checkValues(inner, depth + 1)
}
