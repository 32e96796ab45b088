// Which version of a memory a session was last shown, so that it cannot overwrite a newer one.
import type { State } from '../../core/hook-context.ts'
import type { Memory } from '../../core/memory.ts'
import { type Digests, digestFields, givenFields } from './fields.ts'

export function noteRead(session: State, memories: readonly Memory[]): void {
  for (const memory of memories) session.set(`read ${memory.id}`, digestFields(memory))
}

export function lastRead(session: State, id: string): Digests | undefined {
  return session.get<Digests>(`read ${id}`)
}

/** The session knows the fields that it wrote, and no more of the others than it did. */
export function noteWritten(session: State, memory: Memory, written: Partial<Memory>): void {
  const known = lastRead(session, memory.id)
  if (!known) return
  const current = digestFields(memory)
  for (const field of givenFields(written)) known[field] = current[field]
  session.set(`read ${memory.id}`, known)
}
