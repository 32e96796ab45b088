import { UserError } from '../../core/errors.ts'
import type { Memory } from '../../core/memory.ts'
import type { Memories, Saved } from './memories.ts'
import { type Draft, USER_WIDE } from './memory.ts'

type Note = Omit<Draft, 'project'>

interface NoteOptions {
  userWide?: boolean
  supersedes?: readonly string[]
}

/** Saves the note so that it is found, then retires what it replaces. A repeat changes nothing. */
export async function keepNote(
  memories: Memories,
  note: Note,
  { userWide = false, supersedes = [] }: NoteOptions,
): Promise<Saved> {
  const outdated = supersedes.map((id) => memories.get(id))
  for (const old of outdated) assertReplaceable(old, userWide ? USER_WIDE : memories.project)
  const pinned = note.pinned ?? outdated.find((old) => old.pinned)?.pinned

  const saved = await memories.save({ ...note, pinned }, { userWide })
  const { id } = saved.memory
  if (saved.result === 'known') {
    const { kind, severity, when } = note
    saved.memory = await memories.update(id, { kind, severity, when, pinned })
  }
  for (const old of outdated) if (old.id !== id) await memories.update(old.id, { supersededBy: id })
  return saved
}

export function assertReplaceable(old: Memory, successorsProject: string): void {
  if (old.project !== USER_WIDE || successorsProject === USER_WIDE) return
  throw new UserError(
    `${JSON.stringify(old.id)} holds in every project, so only a user-wide memory can replace it.`,
  )
}
