import type { Memory } from '../../../core/memory.ts'
import { digest, digestFields, FIELDS } from '../fields.ts'

/** What is merged on its own: each field that can be edited, and all the rest as one. */
export const PARTS = [...FIELDS, 'details'] as const

export type Part = (typeof PARTS)[number]

/** Empty for a memory that is forgotten. */
export type PartDigests = Partial<Record<Part, string>>

const NO_DETAILS = new Set<string>([...FIELDS, 'id', 'project', 'extra'])

export function digestParts(memory: Memory | undefined): PartDigests {
  if (!memory) return {}
  const own = Object.entries(memory).filter(([key]) => !NO_DETAILS.has(key))
  const details = [...own, ...Object.entries(memory.extra ?? {})]
    .filter(([, value]) => value !== undefined)
    .map((entry) => JSON.stringify(entry))
  return { ...digestFields(memory), details: digest(details.sort().join()) }
}

export function changedParts(before: PartDigests, after: PartDigests): Part[] {
  return PARTS.filter((part) => before[part] !== after[part])
}

/** `memory`, with these parts as `source` has them. */
export function withParts(memory: Memory, source: Memory, parts: readonly Part[]): Memory {
  const sourceOf = (part: Part): Memory => (parts.includes(part) ? source : memory)
  const fields = FIELDS.map((field) => [field, sourceOf(field)[field]])
  return { ...sourceOf('details'), ...Object.fromEntries(fields) }
}
