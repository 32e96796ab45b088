import { createReadStream, type Stats } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { Decompress } from 'fzstd'
import type { TranscriptFormat } from '../../../core/host.ts'
import { fields } from '../../../core/json.ts'
import { parseRow } from '../../../hosts/transcripts.ts'
import { stampOf } from '../../../system/files.ts'
import { linesOf } from '../../../system/lines.ts'
import { type Row, TOO_LONG, TORN, type Transcript } from './transcript.ts'

const LONGEST_LINE = 16 * 1024 * 1024
const LARGEST_DOCUMENT_MB = 256
const CHUNK = 256 * 1024
/** Small, because all that one chunk unpacks to is held at once. */
const COMPRESSED_CHUNK = 4 * 1024

/** Undefined for a file in a format that Belay cannot read. */
export function fileTranscript(
  host: string,
  format: TranscriptFormat,
  path: string,
  { size, mtime }: Pick<Stats, 'size' | 'mtime'>,
): Transcript | undefined {
  const { cwdOf, rowsOfDocument } = format.archive ?? {}
  const workspace = cwdOf && (() => cwdOf(path))
  const file = { host, path, size, modified: mtime, stamp: stampOf(path), workspace }
  if (/\.jsonl(\.zst)?$/.test(path)) {
    return { ...file, rows: (onRead) => rowsByLine(format, path, onRead) }
  }
  if (path.endsWith('.json') && rowsOfDocument) {
    return {
      ...file,
      async *rows() {
        const document = fields(await readDocument(path, size))
        yield* rowsOfDocument(document).flatMap((row) => format.read(row) ?? [])
      },
    }
  }
  return undefined
}

async function readDocument(path: string, size: number): Promise<unknown> {
  if (size > LARGEST_DOCUMENT_MB * 2 ** 20) throw new Error(`it is over ${LARGEST_DOCUMENT_MB} MB`)
  const json = new TextDecoder().decode(await readFile(path))
  try {
    return JSON.parse(json)
  } catch {
    // The parser's own message would quote the conversation.
    throw new Error('it is not valid JSON')
  }
}

async function* rowsByLine(
  format: TranscriptFormat,
  path: string,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Row> {
  const isCompressed = path.endsWith('.zst')
  const stream = createReadStream(path, { highWaterMark: isCompressed ? COMPRESSED_CHUNK : CHUNK })
  for await (const line of linesOf(isCompressed ? decompress(stream) : stream, LONGEST_LINE)) {
    onRead?.(stream.bytesRead)
    const row = line ? readLine(format, line) : TOO_LONG
    if (row) yield row
  }
}

function readLine(format: TranscriptFormat, line: Buffer): Row | undefined {
  try {
    return parseRow(format, line)
  } catch {
    return TORN
  }
}

async function* decompress(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = []
  const decoder = new Decompress((block) => blocks.push(Buffer.from(block)))
  for await (const chunk of chunks) {
    decoder.push(chunk)
    yield* blocks.splice(0)
  }
  decoder.push(new Uint8Array(), true)
  yield* blocks
}
