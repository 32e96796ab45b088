import { messageOf } from '../../../core/errors.ts'
import { eraseTraces } from '../erase.ts'
import type { Address } from './address.ts'
import type { Clone } from './clone.ts'
import { receive } from './pull.ts'
import { pushSome } from './push.ts'
import { withReceipt } from './receipt.ts'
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
  const link = clone.link()
  let page = await team.pageAfter(link.pulled, link.reader)
  const isRestored = page.head < link.pulled || page.receipt < link.receipt
  const isUnfamiliar = isRestored || page.epoch !== link.epoch || !link.reader
  if (isUnfamiliar) await clone.startOver(isRestored ? await team.renewEpoch() : page.epoch)

  const before = clone.link()
  const sent = await send(clone, team, show)
  if (isUnfamiliar || sent > 0) page = await team.pageAfter(before.pulled, before.reader)

  let received = 0
  while (page.rows.length > 0) {
    const { head } = page
    await withReceipt(clone, (receipt) => team.leaveReceipt(receipt, head))
    received += await receive(clone, page)
    const reached = clone.link().pulled
    show('Receiving', (reached - before.pulled) / (page.head - before.pulled))
    if (reached >= page.head) break
    page = await team.pageAfter(reached, before.reader)
  }
  return { sent, received, refused: clone.link().refused - before.refused }
}

async function send(clone: Clone, team: Team, show: Progress): Promise<number> {
  const waiting = clone.waiting()
  let sent = 0
  let taken = 0
  while (taken < waiting) {
    show('Sending', taken / waiting)
    const pushed = await pushSome(clone, team)
    if (pushed.taken === 0) break
    taken += pushed.taken
    sent += pushed.sent
  }
  while (clone.link().audit) {
    show('Sending audit entries')
    const amount = await pushEntries(clone, team)
    if (amount === 0) break
    sent += amount
  }
  return sent
}
