import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { latestUndo } from '../../plugins/checkpoints/review/calls.ts'
import { memoryRevision } from '../../plugins/memory/tables.ts'
import { latestCursor } from '../../sessions/read-project.ts'
import { openRecord } from '../../sessions/spool.ts'
import type { PageContext } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Pulse } from '../shapes.ts'

const PAUSE_MS = 200
/** A browser has six connections for all its tabs of the page, so none is held for long. */
const MOST_PAUSES = 10

/** Answers once the store is no longer as the page has `seen` it, or after two seconds. */
export async function pulse(context: PageContext, { seen }: Input<'pulse'>): Promise<Pulse> {
  if (!seen) return await readPulse(context)
  for (let pauses = 0; pauses < MOST_PAUSES; pauses++) {
    await sleep(PAUSE_MS)
    const now = await readPulse(context)
    if (!isDeepStrictEqual(now, seen)) return now
  }
  return seen
}

async function readPulse({ store }: PageContext): Promise<Pulse> {
  const revision = `${memoryRevision(store)} ${await latestUndo({ store })}`
  return { cursor: latestCursor(openRecord(store)), revision }
}
