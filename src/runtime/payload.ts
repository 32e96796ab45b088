import type { Readable } from 'node:stream'
import { type Fields, isFields } from '../core/json.ts'

export const LARGEST_PAYLOAD = 64 * 1024 * 1024
const LONGEST_SILENCE_MS = 10_000

const QUOTE = 0x22
const BACKSLASH = 0x5c
const OPEN_BRACE = 0x7b
const CLOSE_BRACE = 0x7d

/** Reads until one JSON object is whole, because some hosts never close the stream. */
export function readPayload(stream: Readable, start: Buffer = Buffer.alloc(0)): Promise<Buffer> {
  const isWholeAfter = objectScanner()
  if (isWholeAfter(start)) return Promise.resolve(start)

  return new Promise((resolve) => {
    const chunks = [start]
    let size = start.length
    const timer = setTimeout(finish, LONGEST_SILENCE_MS)
    function take(chunk: Buffer): void {
      chunks.push(chunk)
      size += chunk.length
      timer.refresh()
      if (size > LARGEST_PAYLOAD || isWholeAfter(chunk)) finish()
    }
    function finish(): void {
      clearTimeout(timer)
      stream.off('data', take)
      resolve(Buffer.concat(chunks.splice(0)))
    }
    stream.on('data', take).once('end', finish).once('error', finish)
  })
}

/** Takes the chunks in order, and says when the outermost brace has closed. */
function objectScanner(): (chunk: Buffer) => boolean {
  let depth = 0
  let isInString = false
  let endedInEscape = false
  return (chunk) => {
    let at = 0
    while (at < chunk.length) {
      if (isInString) {
        // Strings are most of a large payload, and `indexOf` crosses them at the speed of memory.
        const quote = chunk.indexOf(QUOTE, at)
        const isEscaped = isEscapedAt(chunk, quote < 0 ? chunk.length : quote, endedInEscape)
        if (quote < 0) {
          endedInEscape = isEscaped
          return false
        }
        isInString = isEscaped
        at = quote + 1
        continue
      }
      const byte = chunk[at++]
      if (byte === QUOTE) isInString = true
      else if (byte === OPEN_BRACE) depth++
      else if (byte === CLOSE_BRACE && --depth <= 0) return true
    }
    if (chunk.length > 0) endedInEscape = false
    return false
  }
}

function isEscapedAt(chunk: Buffer, at: number, startsEscaped: boolean): boolean {
  let first = at
  while (chunk[first - 1] === BACKSLASH) first--
  return (at - first + Number(first === 0 && startsEscaped)) % 2 === 1
}

/** The errors never quote the payload, which may hold anything. */
export function parsePayload(bytes: Uint8Array): Fields {
  if (bytes.length > LARGEST_PAYLOAD) throw new Error('it is over the limit of 64 MiB')
  // Trimming also takes away byte order marks, of which some hosts send two.
  const json = new TextDecoder().decode(bytes).trim()
  if (json === '') throw new Error('it is empty')
  let payload: unknown
  try {
    payload = JSON.parse(json)
  } catch {
    throw new Error('it is not valid JSON')
  }
  if (!isFields(payload)) throw new Error('it is not a JSON object')
  return payload
}
