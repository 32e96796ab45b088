import { resolve } from 'node:path'
import { HOUR_MS } from '../../../core/time.ts'
import { type Place, placeOfSession } from '../../../system/project.ts'
import { relativeTo } from '../capture.ts'
import type { Turn } from '../turns.ts'
import { OpenTurn } from './open-turn.ts'
import { type Row, TOO_LONG, TORN, type Transcript } from './transcript.ts'

export interface PastTurn extends Omit<Turn, 'project'> {
  place: Place
  cwd: string
  /** The absolute paths of its `files`. */
  paths: string[]
}

/** The folder that a session was started in. Only the top of the transcript is read. */
export async function workspaceOf(transcript: Transcript): Promise<string | undefined> {
  if (transcript.workspace) return transcript.workspace()
  for await (const row of transcript.rows()) {
    if (typeof row === 'object' && row.cwd) return row.cwd
  }
  return undefined
}

/** The turns that a person began, as live capture would have seen them. */
export function* turnsOf(
  rows: readonly Row[],
  transcript: Transcript,
  workspace: string,
): Generator<PastTurn> {
  const location: TurnLocation = { workspace, cwd: workspace }
  let open: OpenTurn | undefined
  for (const row of rows) {
    if (row === TORN) continue
    if (row === TOO_LONG) {
      // After an answer, such a line is a prompt, whose reply belongs to no known turn.
      if (!open?.isAnswered) continue
      yield finish(open, location, transcript)
      open = undefined
      continue
    }
    if (row.isSubagent) return
    if (row.prompt !== undefined || row.ending) {
      if (open?.isAnswered && row.ending !== 'abandoned') {
        yield finish(open, location, transcript)
        open = undefined
      }
      const prompt = row.ending || row.origin === 'automated' ? undefined : row.prompt
      if (!prompt) open?.cutOff()
      else if (open) open.steer(prompt)
      else open = new OpenTurn(prompt)
    }
    open?.add(row)
    location.cwd = row.cwd ?? location.cwd
    location.session = row.session ?? location.session
    location.branch = row.branch ?? location.branch
    location.attended = row.attended ?? location.attended
  }
  // A turn with no answer yet may still be running.
  const isOver = open?.isCutOff || Date.now() - transcript.modified.getTime() > HOUR_MS
  if (open && (open.isAnswered || isOver)) yield finish(open, location, transcript)
}

interface TurnLocation {
  workspace: string
  cwd: string
  session?: string
  branch?: string
  attended?: boolean
}

function finish(turn: OpenTurn, location: TurnLocation, { host, modified }: Transcript): PastTurn {
  const { workspace, cwd, session, branch } = location
  const place = placeOfSession(cwd, workspace)
  const paths = [...new Set(turn.paths.map((path) => resolve(cwd, path)))]
  const files = paths.map((path) => relativeTo(place.worktree, path))
  const at = new Date(turn.at ?? modified).toJSON() ?? modified.toJSON()
  const { prompts, reply } = turn
  const unattended = location.attended === false || undefined
  return { place, cwd, paths, host, session, branch, at, files, unattended, prompts, reply }
}
