import { closeSync, createReadStream, openSync, readSync } from 'node:fs'
import { tryStat } from '../../../system/files.ts'
import type { GuardContext } from '../rule.ts'
import { requireAbsent } from './disk.ts'
import { pause } from './time-limit.ts'

const START_BYTES = 256 * 1024

/** How an ordinary file begins. Nothing if there is none, or it may not be read. */
export function textStart(path: string): { text: string; isWhole: boolean } | undefined {
  const stats = tryStat(path)
  if (!stats?.isFile()) return undefined
  let file: number | undefined
  try {
    file = openSync(path, 'r')
    const bytes = Buffer.alloc(Math.min(stats.size, START_BYTES))
    const length = readSync(file, bytes)
    const text = new TextDecoder().decode(bytes.subarray(0, length))
    return { text, isWhole: stats.size <= START_BYTES }
  } catch (error) {
    requireAbsent(path, error, { skipsDenied: true })
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

/** A file of any size, in pieces that each end where a line does. */
export async function* textPieces(path: string, context: GuardContext): AsyncGenerator<string> {
  let unfinished = ''
  for await (const piece of createReadStream(path, 'utf8')) {
    await pause(context, path)
    const end = piece.lastIndexOf('\n')
    if (end >= 0) yield unfinished + piece.slice(0, end)
    unfinished = end >= 0 ? piece.slice(end + 1) : unfinished + piece
  }
  if (unfinished !== '') yield unfinished
}
