import type { Memory } from '../../core/memory.ts'
import type { Memories } from './memories.ts'

const MOST_TOLD = 8

/** The pinned memories that a session starts with, which are the newest. */
export function listToldPins(memories: Memories): Memory[] {
  return memories.list({ limit: MOST_TOLD, pinned: true })
}
