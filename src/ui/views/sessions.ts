import { clip, oneLine } from '../../core/text.ts'
import { activityDatabase } from '../../plugins/audit/activity.ts'
import { auditDatabase } from '../../plugins/audit/trail.ts'
import { memoryDatabase } from '../../plugins/memory/tables.ts'
import { REPLY_MARK } from '../../plugins/memory/turns.ts'
import type { Store } from '../../store/store.ts'
import type { Page, Session } from '../shapes.ts'

const LONGEST_TITLE = 140

/** The most recently active first. */
export function listSessions(store: Store, project: string, limit: number): Page<Session> {
  const rows = activityDatabase(store).all<Omit<Session, 'denials'>>(
    `SELECT host, session, started, last, prompts FROM sessions
     WHERE project = ? ORDER BY last DESC LIMIT ?`,
    ...[project, limit + 1],
  )
  const denials = denialsBySession(store, project)
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    denials: denials.get(row.session) ?? 0,
    title: titleOf(store, project, row.session),
  }))
  return { items, hasMore: rows.length > limit }
}

function denialsBySession(store: Store, project: string): Map<string, number> {
  const rows = auditDatabase(store).all<{ session: string; amount: number }>(
    `SELECT session, count(*) AS amount FROM audit INDEXED BY audit_notable
     WHERE type != 'ACTION' AND type = 'DENIED' AND project = ? GROUP BY session`,
    project,
  )
  return new Map(rows.map(({ session, amount }) => [session, amount]))
}

function titleOf(store: Store, project: string, session: string): string | undefined {
  const first = memoryDatabase(store).get<{ text: string }>(
    `SELECT text FROM memories INDEXED BY memories_by_session
     WHERE session = ? AND project = ? AND kind = 'turn' ORDER BY seq LIMIT 1`,
    ...[session, project],
  )
  const [prompt] = first?.text.split(REPLY_MARK) ?? []
  return prompt && clip(oneLine(prompt), LONGEST_TITLE)
}
