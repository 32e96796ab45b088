import { existsSync, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { FailureReason } from '../core/events.ts'
import type { Host, Machine, TranscriptFormat, TranscriptRow } from '../core/host.ts'
import { fields } from '../core/json.ts'
import { linesFromEnd } from '../system/tail.ts'

const TAIL_BYTES = 4 * 1024 * 1024
/** A failure ends its turn, so little can follow it. */
const LAST_ROWS_BYTES = 64 * 1024

/** What the end of a transcript says of the turn that has just ended. It may be empty. */
export function lastTurn(format: TranscriptFormat, path: string, turn?: string): TranscriptRow {
  const found: TranscriptRow = {}
  for (const row of rowsFromEnd(format, path)) {
    found.reply ??= row.reply
    found.model ??= row.model
    if (!row.prompt) continue
    // A transcript can lag behind its hooks, and the previous turn must not pass for this one.
    const isThisTurn = !turn || !row.turn || row.turn === turn
    return isThisTurn ? { ...found, prompt: row.prompt, origin: row.origin } : {}
  }
  return found
}

export function isAttended(format: TranscriptFormat, path: string): boolean | undefined {
  for (const { attended } of rowsFromEnd(format, path)) {
    if (attended !== undefined) return attended
  }
  return undefined
}

/** The last row that names the model, which may have its effort too. */
export function lastModel(format: TranscriptFormat, path: string): TranscriptRow | undefined {
  for (const row of rowsFromEnd(format, path)) if (row.model) return row
  return undefined
}

/** How a shell call ended, by the end of the transcript. */
export function statusOfCall(
  format: TranscriptFormat | undefined,
  path: string,
  id: string,
): 'completed' | 'failed' | 'unknown' {
  if (!format?.exitOf) return 'unknown'
  try {
    for (const line of linesFromEnd(path, TAIL_BYTES)) {
      if (!line.includes(id)) continue
      const { call, code } = format.exitOf(fields(JSON.parse(line.toString())))
      if (call === id && typeof code === 'number') return code === 0 ? 'completed' : 'failed'
    }
  } catch {
    // The file may be gone, or the line half written.
  }
  return 'unknown'
}

/** Why the latest turn failed, if the end of the transcript says that it did. */
export function failureOfLastTurn(
  format: TranscriptFormat | undefined,
  path: string,
): FailureReason | undefined {
  if (!format?.failureOf) return undefined
  try {
    for (const line of linesFromEnd(path, LAST_ROWS_BYTES)) {
      if (line.length === 0) continue
      const row = fields(JSON.parse(line.toString()))
      const failure = format.failureOf(row)
      if (failure || format.read(row)?.prompt) return failure
    }
  } catch {
    // The file may be gone, or still being written.
  }
  return undefined
}

function* rowsFromEnd(format: TranscriptFormat, path: string): Generator<TranscriptRow> {
  try {
    for (const line of linesFromEnd(path, TAIL_BYTES)) {
      const row = readRow(format, line)
      if (row) yield row
    }
  } catch {
    // A transcript is the host's own file, and does not exist before the first turn.
  }
}

function readRow(format: TranscriptFormat, line: Buffer): TranscriptRow | undefined {
  try {
    return parseRow(format, line)
  } catch {
    // The last line may be half written.
    return undefined
  }
}

/** Undefined for a line that says nothing of interest. Throws if it is not JSON. */
export function parseRow(format: TranscriptFormat, line: Buffer): TranscriptRow | undefined {
  if (!format.markers.some((marker) => line.includes(marker))) return undefined
  return format.read(fields(JSON.parse(new TextDecoder().decode(line))))
}

/** The transcripts that a host has kept of past sessions. */
export function archivedTranscripts(host: Host, machine: Machine): string[] {
  const archive = host.transcript?.archive
  if (!archive) return []
  const { root = host.install.configDirectory } = archive
  const folders = archive.folders.map((name) => join(root(machine), name))
  return folders.filter(existsSync).flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => archive.pattern.test(path.replaceAll(sep, '/')))
      .map((path) => join(folder, path))
      .filter((path) => !archive.isSuperseded?.(path)),
  )
}
