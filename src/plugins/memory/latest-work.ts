import type { Memory } from '../../core/memory.ts'
import { SILENT_AFTER_MS } from '../recording.ts'
import { asksForCommit, isFollowUp } from './chatter.ts'
import type { Memories } from './memories.ts'
import { CUT_OFF, fromRow, type Row, splitTurn } from './memory.ts'

const MOST_SHOWN = 3
const MOST_CONSIDERED = 100

interface Reader {
  session: string
  branch: string | undefined
  unattended: boolean
}

/**
 * The latest substantial work of other sessions: that of this branch, or else the project's last
 * piece. Work that is running or was cut off is left to the hand-off.
 */
export function latestWork({ database, project }: Memories, reader: Reader): Memory[] {
  const recent = database
    .all<Row>(
      `SELECT * FROM memories INDEXED BY memories_by_time
       WHERE project = ? AND session != ? AND kind != 'lesson' AND superseded_by IS NULL AND NOT pinned
         AND (? OR details ->> 'unattended' IS NOT 1)
         AND NOT EXISTS (SELECT 1 FROM open_turns WHERE at > ?
           AND open_turns.session = (memories.details ->> 'host') || ' ' || memories.session)
       ORDER BY at DESC, seq DESC LIMIT ${MOST_CONSIDERED}`,
      project,
      reader.session,
      Number(reader.unattended),
      Date.now() - SILENT_AFTER_MS,
    )
    .map(fromRow)
    .filter(isSubstantial)
  const here = recent.filter(({ branch }) => !branch || branch === reader.branch)
  return here.length > 0 ? lastOfEachSession(here).slice(0, MOST_SHOWN) : recent.slice(0, 1)
}

function isSubstantial(memory: Memory): boolean {
  if (memory.kind !== 'turn') return true
  const { prompt } = splitTurn(memory)
  if (memory.text.endsWith(CUT_OFF) || asksForCommit(prompt)) return false
  return Boolean(memory.files) || !isFollowUp(prompt)
}

/** A session's last change to files says more than a question that came after it. */
function lastOfEachSession(newestFirst: readonly Memory[]): Memory[] {
  const chosen = new Map<string | undefined, Memory>()
  for (const memory of newestFirst) {
    const later = chosen.get(memory.session)
    if (!later || (!later.files && memory.files)) chosen.set(memory.session, memory)
  }
  return [...chosen.values()]
}
