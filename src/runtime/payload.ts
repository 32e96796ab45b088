import { readSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { type Fields, isFields } from '../core/json.ts'

export const LARGEST_PAYLOAD = 64 * 1024 * 1024
const LONGEST_SILENCE_MS = 10_000
const SMALL_PAYLOAD = 32 * 1024
const PAUSE_MS = 25
const STDIN = 0

/**
 * Reads until the stream ends or one JSON object is whole, because some hosts never close it.
 * A large payload is tried only when the stream pauses, which keeps the work linear.
 */
export function readPayload(stream: Readable, start: Buffer = Buffer.alloc(0)): Promise<Buffer> {
  if (isWholeAndSmall(start)) return Promise.resolve(start)

  return new Promise((resolve) => {
    const chunks = [start]
    let size = start.length
    const silence = setTimeout(finish, LONGEST_SILENCE_MS)
    const pause = setTimeout(() => isWhole(chunks) && finish(), PAUSE_MS)
    function take(chunk: Buffer): void {
      chunks.push(chunk)
      size += chunk.length
      silence.refresh()
      pause.refresh()
      if (size > LARGEST_PAYLOAD || (size <= SMALL_PAYLOAD && isWhole(chunks))) finish()
    }
    function finish(): void {
      clearTimeout(silence)
      clearTimeout(pause)
      stream.off('data', take)
      resolve(Buffer.concat(chunks.splice(0)))
    }
    stream.on('data', take).once('end', finish).once('error', finish)
  })
}

/** Tries the descriptor first, because the stream around it takes longer to load than a verdict. */
export function readStdin(): Promise<Buffer> | Buffer {
  let start = Buffer.allocUnsafe(16 * 1024)
  try {
    start = start.subarray(0, readSync(STDIN, start))
  } catch {
    // A descriptor that does not block has nothing to give yet.
    start = Buffer.alloc(0)
  }
  return isWholeAndSmall(start) ? start : readPayload(process.stdin, start)
}

function isWholeAndSmall(bytes: Buffer): boolean {
  return bytes.length <= SMALL_PAYLOAD && isWhole([bytes])
}

function isWhole(chunks: readonly Buffer[]): boolean {
  const ending = Buffer.concat(chunks.slice(-2).map((chunk) => chunk.subarray(-64)))
  if (!/\}\s*$/.test(ending.toString('latin1'))) return false
  try {
    parsePayload(Buffer.concat(chunks))
    return true
  } catch {
    return false
  }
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
