import type { SessionKey } from '../../core/sessions.ts'
import { findCapturedTurn } from '../../plugins/memory/captured.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import { splitTurn, type TurnText } from '../../plugins/memory/memory.ts'
import { readTurns } from '../../sessions/read.ts'
import { isFromVersion1 } from '../../sessions/version-1.ts'
import type { Database } from '../../store/database.ts'

export interface Said extends Partial<TurnText> {
  /** Where its own words are gone, the ids of the memories that it became. */
  keptAs?: string[]
}

/** Looks up what was said in a turn. The text of an edited memory never passes for that. */
export function readTurnTexts(
  database: Database,
  memories: Memories,
  key: SessionKey,
): (turn: number) => Said {
  return (number) => {
    const [turn, next] = readTurns(database, key, number, number + 1)
    if (turn?.number !== number) return {}
    if (turn.prompt) return { prompt: turn.prompt }
    if (!isFromVersion1(turn)) return { keptAs: turn.memories }

    // Version 1 kept neither the text nor a link, but it captured a turn before the next one began.
    const span = { from: turn.started, to: next?.started }
    const memory = findCapturedTurn(memories, key.session, span)
    if (!memory) return {}
    return memories.isRewordedSince(memory.id, 0) ? { keptAs: [memory.id] } : splitTurn(memory)
  }
}
