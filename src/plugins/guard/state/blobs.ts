import { createHash, type Hash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import type { GuardContext } from '../rule.ts'
import { requireAbsent, statsOf } from './disk.ts'
import { pause } from './time-limit.ts'

const SHA1_LENGTH = 40

/**
 * Whether a file holds something other than this blob, where git cannot say: it was told not to
 * look at the file, or would have to run the LFS filter, whose blob is a pointer to the content.
 */
export async function differsFromBlob(
  path: string,
  blob: string,
  context: GuardContext,
): Promise<boolean> {
  const stats = statsOf(path)
  if (!stats?.isFile()) return false
  const asItIs = startBlob(blob, stats.size)
  const content = createHash('sha256')
  try {
    for await (const piece of createReadStream(path)) {
      asItIs.update(piece)
      content.update(piece)
      await pause(context, path)
    }
  } catch (error) {
    requireAbsent(path, error)
  }
  const pointer = [
    'version https://git-lfs.github.com/spec/v1\n',
    `oid sha256:${content.digest('hex')}\n`,
    `size ${stats.size}\n`,
  ].join('')
  const asPointer = startBlob(blob, pointer.length).update(pointer)
  return asItIs.digest('hex') !== blob && asPointer.digest('hex') !== blob
}

function startBlob(like: string, size: number): Hash {
  return createHash(like.length === SHA1_LENGTH ? 'sha1' : 'sha256').update(`blob ${size}\0`)
}
