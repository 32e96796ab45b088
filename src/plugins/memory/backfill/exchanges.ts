import type { Memory } from '../../../core/memory.ts'
import { scrubPrompt } from '../../../store/scrub-text.ts'
import type { Memories, Saved } from '../memories.ts'
import { splitTurn } from '../memory.ts'
import type { Scrubbed } from '../scrub.ts'
import { continues, idOfTurn, joinToExchange, memoryOfTurn, type Turn } from '../turns.ts'

/** A request with the follow-ups that join it. */
export interface Exchange {
  first: Scrubbed
  followUps: Scrubbed[]
}

export function exchangesOf(memories: Memories, turns: readonly Turn[]): Exchange[] {
  const exchanges: Exchange[] = []
  let current: Exchange | undefined
  for (const turn of turns) {
    const memory = memoryOfTurn(turn)
    if (!memory) {
      if (scrubPrompt(turn.prompts.at(-1) ?? '') === '') current = undefined
    } else if (current && continues(current.first, memory)) {
      current.followUps.push(memory)
    } else {
      current = { first: asCaptured(memories, memory, turn), followUps: [] }
      exchanges.push(current)
    }
  }
  return exchanges
}

/** Where no hook fired for a message in mid-turn, the turn was captured under an earlier prompt. */
function asCaptured(memories: Memories, memory: Scrubbed, { prompts }: Turn): Scrubbed {
  const { reply = '' } = splitTurn(memory)
  const ids = prompts.slice(0, -1).map((prompt) => idOfTurn(scrubPrompt(prompt), reply))
  const id = ids.find((each) => memories.hasSeen(each))
  return id ? { ...memory, id, hasOwnId: true } : memory
}

/** An exchange that is stored already gains only what came later, so that no edit is undone. */
export function storeExchange(memories: Memories, { first, followUps }: Exchange): Saved['result'] {
  const { result, memory: stored } = memories.insert(first)
  if (result === 'forgotten') return result
  let exchange: Memory = stored
  for (const turn of followUps) {
    if (memories.hasSeen(turn.id) || (result === 'known' && turn.at <= stored.at)) continue
    exchange = continues(exchange, turn)
      ? joinToExchange(memories, exchange, turn)
      : memories.insert(turn).memory
  }
  return result
}
