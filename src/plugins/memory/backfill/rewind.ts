import type { TranscriptRow } from '../../../core/host.ts'
import type { Row } from './transcript.ts'

/** The rows that the user has not taken back. Any row may be, so all are read before one is given. */
export async function withoutRewound(rows: AsyncIterable<Row> | Iterable<Row>): Promise<Row[]> {
  const kept: Row[] = []
  const indexById = new Map<string, number>()
  const promptIndexes: number[] = []

  function findTarget({ rewindTo, parent, rewindTurns = 0 }: TranscriptRow): number | undefined {
    if (rewindTo) return indexById.get(rewindTo)
    if (parent) return firstPromptAfter(indexById.get(parent) ?? kept.length)
    return promptIndexes[Math.max(0, promptIndexes.length - rewindTurns)]
  }

  function firstPromptAfter(index: number): number | undefined {
    return promptIndexes[promptIndexes.findLastIndex((prompt) => prompt <= index) + 1]
  }

  function dropFrom(index: number): void {
    for (const row of kept.splice(index)) {
      if (typeof row === 'string') continue
      if (row.prompt !== undefined) promptIndexes.pop()
      // A row that was written again keeps the place where it first stood.
      if (row.id && (indexById.get(row.id) ?? 0) >= index) indexById.delete(row.id)
    }
  }

  for await (const row of rows) {
    if (typeof row === 'object') {
      const target = findTarget(row)
      if (target !== undefined) dropFrom(target)
      // A parent may be a row that Belay does not read. It then stood just before this one.
      if (row.parent && !indexById.has(row.parent)) indexById.set(row.parent, kept.length - 1)
      if (row.id && !indexById.has(row.id)) indexById.set(row.id, kept.length)
      if (row.prompt !== undefined) promptIndexes.push(kept.length)
    }
    kept.push(row)
  }
  return kept
}
