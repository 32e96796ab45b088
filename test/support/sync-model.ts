// What a clone must hold, worked out only from the writes that have reached it. It shares no logic
// with the merge: it keeps every write for ever, with the set of those that its author had seen.
import { expect } from 'vitest'
import type { Memory } from '../../src/core/memory.ts'

export interface Write {
  id: string
  action: 'save' | 'edit' | 'forget'
  values: Partial<Memory>
  time: number
  seen: ReadonlySet<Write>
}

const FIELDS = ['text', 'when', 'severity', 'pinned'] as const
/** The test never gives these the same value twice, so each value can be traced to its write. */
const TRACED = ['text', 'when'] as const

export function expectToFollow(memories: Memory[], writes: ReadonlySet<Write>): void {
  const ids = new Set([...writes].map(({ id }) => id))
  for (const id of ids) {
    const memory = memories.find((each) => each.id === id)
    const losers = memories.filter((each) => each.supersededBy === id)
    const own = [...writes].filter((write) => write.id === id)
    expectOne(own, memory, losers)
  }
  expect(memories.filter(({ id, supersededBy }) => !ids.has(supersededBy ?? id))).toEqual([])
}

function expectOne(writes: Write[], memory: Memory | undefined, losers: Memory[]): void {
  const lastTime = (action: Write['action']): number =>
    Math.max(0, ...writes.filter((write) => write.action === action).map(({ time }) => time))
  if (lastTime('forget') > lastTime('save')) {
    expect([memory, ...losers], 'what was forgotten stays forgotten').toEqual([undefined])
    return
  }
  expect(memory, 'what was saved last is kept').toBeDefined()
  // Which edits outlive a forgetting that was itself overruled depends on the order of syncs.
  if (!memory || lastTime('forget') > 0) return

  let hasRace = false
  for (const field of FIELDS) {
    const all = writes.filter(({ values }) => field in values)
    const latest = all.filter((write) => !all.some(({ seen }) => seen.has(write)))
    const values = latest.map((write) => write.values[field] || undefined)
    expect(values, `${field} is not reverted`).toContain(memory[field] || undefined)
    if (TRACED.some((traced) => traced === field)) {
      const kept = [memory, ...losers].map((each) => each[field])
      expect(kept, `no ${field} is lost`).toEqual(expect.arrayContaining(values))
    }
    if (field !== 'pinned') hasRace ||= all.some((a) => all.some((b) => areConcurrent(a, b)))
  }
  if (!hasRace) expect(losers, 'only edits of one field conflict').toEqual([])
}

function areConcurrent(one: Write, other: Write): boolean {
  return one !== other && !one.seen.has(other) && !other.seen.has(one)
}
