import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import type { TranscriptRow } from '../../../core/host.ts'
import { readRow } from '../../../hosts/transcripts.ts'
import { linesOf } from '../../../system/lines.ts'
import { type Place, placeOfSession } from '../../../system/project.ts'
import { relativeTo } from '../capture.ts'
import type { Turn } from '../turns.ts'
import type { Transcript } from './find.ts'
import { OpenTurn } from './open-turn.ts'

const LONGEST_LINE = 16 * 1024 * 1024
const CHUNK = 256 * 1024

export interface PastTurn extends Omit<Turn, 'project'> {
  place: Place
  cwd: string
  /** The absolute paths of its `files`. */
  paths: string[]
}

/** The folder that a session was started in. Only the top of the transcript is read. */
export async function workspaceOf(transcript: Transcript): Promise<string | undefined> {
  const { cwdOf } = transcript.format.archive ?? {}
  if (cwdOf) return cwdOf(transcript.path)
  for await (const row of rowsOf(transcript)) {
    if (row?.cwd) return row.cwd
  }
  return undefined
}

/** The finished turns that a person began, as live capture would have seen them. */
export async function* turnsOf(
  transcript: Transcript,
  workspace: string,
  onRead: (bytes: number) => void,
): AsyncGenerator<PastTurn> {
  const location: TurnLocation = { workspace, cwd: workspace }
  let open: OpenTurn | undefined
  for await (const row of rowsOf(transcript, onRead)) {
    if (row?.isSubagent) return
    // After an answer, a line too long to read is a prompt, whose reply belongs to no known turn.
    const isBoundary = row ? row.prompt !== undefined || row.ending : open?.isAnswered
    if (isBoundary) {
      if (open?.isAnswered && row?.ending !== 'abandoned') yield finish(open, location, transcript)
      const prompt = row?.ending || row?.origin === 'automated' ? undefined : row?.prompt
      open = prompt ? new OpenTurn(prompt) : undefined
    }
    if (!row) continue
    open?.add(row)
    location.cwd = row.cwd ?? location.cwd
    location.session = row.session ?? location.session
    location.branch = row.branch ?? location.branch
  }
  if (open?.isAnswered) yield finish(open, location, transcript)
}

interface TurnLocation {
  workspace: string
  cwd: string
  session?: string
  branch?: string
}

function finish(turn: OpenTurn, location: TurnLocation, { host, modified }: Transcript): PastTurn {
  const { workspace, cwd, session, branch } = location
  const place = placeOfSession(cwd, workspace)
  const paths = [...new Set(turn.paths.map((path) => resolve(cwd, path)))]
  const files = paths.map((path) => relativeTo(place.worktree, path))
  const at = new Date(turn.at ?? modified).toJSON() ?? modified.toJSON()
  const { prompt, reply } = turn
  return { place, cwd, paths, host, session, branch, at, files, prompt, reply }
}

/** A line that is too long to read comes as `undefined`. */
async function* rowsOf(
  { path, format }: Transcript,
  onRead?: (bytes: number) => void,
): AsyncGenerator<TranscriptRow | undefined> {
  const stream = createReadStream(path, { highWaterMark: CHUNK })
  for await (const line of linesOf(stream, LONGEST_LINE)) {
    onRead?.(stream.bytesRead)
    const row = line && readRow(format, line)
    if (row || !line) yield row
  }
}
