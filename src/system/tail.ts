import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'

const NEWLINE = 0x0a
const FIRST_READ = 64 * 1024

/** The file's lines, last first, from no more than its last `limit` bytes. */
export function* linesFromEnd(path: string, limit: number): Generator<Buffer> {
  // Without O_NONBLOCK, a path that names a pipe would never open.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    let position = fstatSync(descriptor).size
    const floor = Math.max(0, position - limit)
    let rest = Buffer.alloc(0)
    while (position > floor) {
      // Reads grow with an unfinished line, so that a long one is not copied over and over.
      const length = Math.min(Math.max(FIRST_READ, rest.length), position - floor)
      const chunk = Buffer.allocUnsafe(length + rest.length)
      position -= length
      if (readSync(descriptor, chunk, 0, length, position) < length) return
      rest.copy(chunk, length)
      rest = chunk
      for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
        yield rest.subarray(at + 1)
        rest = rest.subarray(0, at)
      }
    }
    if (position === 0) yield rest
  } finally {
    closeSync(descriptor)
  }
}
