import { createHash } from 'node:crypto'
import type { Memory } from '../../core/memory.ts'

/** The parts of a memory that can be edited, each on its own. */
export const FIELDS = ['text', 'kind', 'pinned', 'severity', 'when', 'supersededBy'] as const

export type Field = (typeof FIELDS)[number]

/** Enough to tell later which fields have changed, without keeping what they said. */
export type Digests = Partial<Record<Field, string>>

/** A field that is unset has no digest. */
export function digestFields(memory: Partial<Memory> = {}): Digests {
  const set = FIELDS.filter((field) => memory[field])
  return Object.fromEntries(set.map((field) => [field, digest(String(memory[field]))]))
}

export function changedFields(before: Digests, after: Digests): Field[] {
  return FIELDS.filter((field) => before[field] !== after[field])
}

/** The fields to which an edit gives a value. */
export function givenFields(changes: Partial<Memory>): Field[] {
  return FIELDS.filter((field) => changes[field] !== undefined)
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16)
}
