import { UserError } from '../../core/errors.ts'
import type { Memory } from '../../core/memory.ts'
import { oneLine } from '../../core/text.ts'
import type { Memories, Saved } from './memories.ts'
import { type Draft, USER_WIDE } from './memory.ts'

const REPLACES_ITSELF = 'A memory cannot replace itself.'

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

/** Saves a text in place of a memory, and returns it. A lesson's successor is a lesson too. */
export async function replaceWithText(
  memories: Memories,
  id: string,
  text: string,
): Promise<Memory> {
  const { kind, severity, when, project } = memories.get(id)
  const note = { text, kind: kind === 'lesson' ? kind : 'note', severity, when } as const
  const options = { userWide: project === USER_WIDE, supersedes: [id] }
  const { memory } = await keepNote(memories, note, options)
  if (memory.id === id) throw new UserError(REPLACES_ITSELF)
  return memory
}

/** Retires a memory in favour of another that is stored already, and returns that one. */
export async function replaceWithMemory(
  memories: Memories,
  id: string,
  by: string,
): Promise<Memory> {
  const old = memories.get(id)
  const successor = memories.get(by)
  if (successor.id === id) throw new UserError(REPLACES_ITSELF)
  if (successor.supersededBy) {
    throw new UserError(`That one is itself superseded, by ${oneLine(successor.supersededBy)}.`)
  }
  assertReplaceable(old, successor.project)
  await memories.update(id, { supersededBy: successor.id })
  return successor
}

export function assertReplaceable(old: Memory, successorsProject: string): void {
  if (old.project !== USER_WIDE || successorsProject === USER_WIDE) return
  throw new UserError(
    `${JSON.stringify(old.id)} holds in every project, so only a user-wide memory can replace it.`,
  )
}
