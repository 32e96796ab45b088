import type { Memory } from '../../core/memory.ts'
import type { SessionEntry, SessionKey, SessionTurn } from '../../core/sessions.ts'
import { findCapturedTurn } from '../../plugins/memory/captured.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import { splitTurn, type TurnText } from '../../plugins/memory/memory.ts'
import { readTurns } from '../../sessions/read.ts'
import { isFromVersion1 } from '../../sessions/version-1.ts'
import type { Database } from '../../store/database.ts'

/**
 * What was said in the turns of these entries, by turn. The record has no text for a turn whose
 * memory was edited, or one from version 1, so those are read from the memory.
 */
export function readTurnTexts(
  database: Database,
  memories: Memories,
  key: SessionKey,
  entries: readonly SessionEntry[],
): Map<number, TurnText> {
  const numbers = entries.map(({ turn }) => turn)
  const turns = readTurns(database, key, Math.min(...numbers), Math.max(...numbers) + 1)

  function findMemory(turn: SessionTurn, next?: SessionTurn): Memory | undefined {
    const [id] = turn.memories
    if (id) return memories.find(id)
    // Version 1 kept no link, but it captured a turn before the next one began.
    if (!isFromVersion1(turn)) return undefined
    return findCapturedTurn(memories, key.session, { from: turn.started, to: next?.started })
  }

  const texts = new Map<number, TurnText>()
  for (const [index, turn] of turns.entries()) {
    if (turn.prompt) texts.set(turn.number, { prompt: turn.prompt })
    const memory = turn.prompt ? undefined : findMemory(turn, turns[index + 1])
    if (memory) texts.set(turn.number, splitTurn(memory))
  }
  return texts
}
