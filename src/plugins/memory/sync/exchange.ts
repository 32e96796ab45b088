import { messageOf } from '../../../core/errors.ts'
import { eraseTraces } from '../erase.ts'
import type { Address } from './address.ts'
import type { Clone } from './clone.ts'
import { receive } from './pull.ts'
import { pushSome } from './push.ts'
import { Team } from './team.ts'
import { pushEntries } from './team-audit.ts'

/** Short transactions rewrite the same index pages, so cache those and checkpoint less often. */
const FOR_BULK = 'PRAGMA cache_size = -64000; PRAGMA wal_autocheckpoint = 10000'

type Progress = (label: string, share?: number) => void

export interface Tally {
  sent: number
  received: number
  refused: number
}

/** Brings a clone and the team's database level, and records how that went. */
export async function sync(clone: Clone, address: Address, show: Progress): Promise<Tally> {
  try {
    clone.database.exec(FOR_BULK)
    show('Connecting')
    const tally = await Team.visit(address, clone.link().remote, (team) =>
      exchange(clone, team, show),
    )
    if (clone.link().has_traces) eraseTraces(clone.store)
    clone.note({ has_traces: 0, synced_at: new Date().toISOString(), failure: null })
    return tally
  } catch (error) {
    clone.note({ failure: messageOf(error) })
    throw error
  }
}

async function exchange(clone: Clone, team: Team, show: Progress): Promise<Tally> {
  const { epoch, pulled } = clone.link()
  let page = await team.pageAfter(pulled)
  // A database that is behind its reader has been restored from a backup.
  const isUnfamiliar = page.epoch !== epoch || page.head < pulled
  if (isUnfamiliar) await clone.startOver(page.epoch)

  const before = clone.link()
  const sent = await send(clone, team, show)
  if (isUnfamiliar || sent > 0) page = await team.pageAfter(before.pulled)

  let received = 0
  while (page.rows.length > 0) {
    received += await receive(clone, page)
    const reached = clone.link().pulled
    show('Receiving', (reached - before.pulled) / (page.head - before.pulled))
    if (reached >= page.head) break
    page = await team.pageAfter(reached)
  }
  return { sent, received, refused: clone.link().refused - before.refused }
}

async function send(clone: Clone, team: Team, show: Progress): Promise<number> {
  const waiting = clone.waiting()
  let sent = 0
  while (sent < waiting) {
    show('Sending', sent / waiting)
    const amount = await pushSome(clone, team)
    if (amount === 0) break
    sent += amount
  }
  while (clone.link().audit) {
    show('Sending audit entries')
    const amount = await pushEntries(clone, team)
    if (amount === 0) break
    sent += amount
  }
  return sent
}
