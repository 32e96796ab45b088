const NEWLINE = 0x0a

/** The lines of a stream. One of over `longest` bytes is never held, and comes as `undefined`. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  longest: number,
): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = []
  let length = 0
  const add = (piece: Buffer): void => {
    length += piece.length
    if (length > longest) pieces = []
    else pieces.push(piece)
  }
  const take = (): Buffer | undefined => {
    const line = length > longest ? undefined : Buffer.concat(pieces)
    pieces = []
    length = 0
    return line
  }

  for await (const chunk of chunks) {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end))
      yield take()
      start = end + 1
    }
    add(chunk.subarray(start))
  }
  if (length > 0) yield take()
}
