import { auditDatabase, entryOf, type Row } from '../../plugins/audit/trail.ts'
import { Memories } from '../../plugins/memory/memories.ts'
import type { Store } from '../../store/store.ts'
import type { Cursor, Step, Timeline } from '../shapes.ts'
import { mentionOf } from './mention.ts'
import { nameOf, Story } from './story.ts'

const STEPS_IN_PAGE = 200

interface Wanted {
  project: string
  host: string
  session: string
  before?: Cursor
}

/** The latest steps of one session, or those before a cursor. */
export function timeline(store: Store, { project, host, session, before }: Wanted): Timeline {
  const memories = new Memories(store, project)
  const story = new Story(store, memories, host, session)
  const beats = story.beats.slice(0, before?.beats)
  let seq = before?.seq ?? Number.MAX_SAFE_INTEGER
  // The inner query reads only the index, so that a long session costs one page of rows.
  const rows = auditDatabase(store).all<Row>(
    `SELECT * FROM audit WHERE seq IN (
       SELECT seq FROM audit INDEXED BY audit_by_session
       WHERE session = ? AND seq < ? ORDER BY seq DESC LIMIT ?)
     ORDER BY seq`,
    ...[session, seq, STEPS_IN_PAGE + 1],
  )

  const steps: Step[] = []
  while (steps.length < STEPS_IN_PAGE) {
    const [row, beat] = [rows.at(-1), beats.at(-1)]
    if (row && row.at >= (beat?.at ?? 0)) {
      steps.push(stepOf(row, memories, story))
      seq = row.seq
      rows.pop()
    } else if (beat) {
      steps.push(beat.read())
      beats.pop()
    } else break
  }
  const hasMore = rows.length + beats.length > 0
  return { steps: steps.reverse(), earlier: hasMore ? { seq, beats: beats.length } : undefined }
}

function stepOf(row: Row, memories: Memories, story: Story): Step {
  const entry = entryOf(row)
  const { prompt } = entry.event === 'prompt' ? story.turnOf(row.request) : {}
  const mentions = (entry.memories ?? []).map((id) => mentionOf(memories, id, prompt))
  return { kind: 'entry', at: row.at, agent: nameOf(entry.agent), entry, mentions }
}
