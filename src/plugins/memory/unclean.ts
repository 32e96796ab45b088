// Memories that were stored before the redactor knew their secrets.

import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../../core/health.ts'
import type { Memory } from '../../core/memory.ts'
import { count } from '../../core/text.ts'
import type { Schema, Store } from '../../store/store.ts'
import { fromRow, type Row } from './memory.ts'
import { redactMemory } from './scrub.ts'
import { memoryDatabase } from './tables.ts'

const PAGE = 500
/** A few seconds' work, in characters. */
const MOST_READ_BY_DOCTOR = 20_000_000

/** How far the memories are known to be clean. When the redactor learns more, reset it to 0. */
const PROGRESS: Schema = {
  owner: 'redaction',
  file: 'memory.db',
  migrations: ['CREATE TABLE redaction (clean_to INTEGER); INSERT INTO redaction VALUES (0)'],
}

export interface Unclean {
  stored: Memory
  cleaned: Memory
}

/** Looks through every project's memories, or as many as `budget` characters hold. */
export function findUnclean(
  store: Store,
  budget = Number.POSITIVE_INFINITY,
): { found: Unclean[]; isComplete: boolean } {
  memoryDatabase(store)
  const database = store.open(PROGRESS)
  const found: Unclean[] = []
  let after = database.get<{ clean_to: number }>('SELECT * FROM redaction')?.clean_to ?? 0
  for (let read = 0; read < budget; ) {
    const query = 'SELECT * FROM memories WHERE seq > ? ORDER BY seq LIMIT ?'
    const rows = database.all<Row>(query, after, PAGE)
    for (const row of rows) {
      const stored = fromRow(row)
      const cleaned = redactMemory(stored)
      if (!isDeepStrictEqual(cleaned, stored)) found.push({ stored, cleaned })
      read += row.text.length
      after = row.seq
    }
    if (rows.length < PAGE) return { found, isComplete: true }
    if (found.length === 0) database.run('UPDATE redaction SET clean_to = ?', after)
  }
  return { found, isComplete: false }
}

export function describeUnclean(store: Store): Problem[] {
  const { found, isComplete } = findUnclean(store, MOST_READ_BY_DOCTOR)
  const remedy = 'Run `belay memory clean` to review and clean them.'
  if (found.length === 0) {
    return isComplete ? [] : [{ problem: 'Not every memory has been checked for secrets.', remedy }]
  }
  const amount = `${isComplete ? '' : 'At least '}${count(found.length, 'memory', 'memories')}`
  return [{ problem: `${amount} may hold a secret, which is hidden from agents and sync.`, remedy }]
}
