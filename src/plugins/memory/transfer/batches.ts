import { inShortTransactions } from '../../../store/bulk.ts'
import type { Memories, Saved } from '../memories.ts'
import type { Scrubbed } from '../scrub.ts'

const MOST_WAITING = 2000
const MOST_WAITING_TEXT = 2_000_000

type OnSaved = (saved: Saved, given: Scrubbed) => void

/** Writes many memories in short transactions, with gaps between them for other writers. */
export class Batches {
  readonly #memories: Memories
  readonly #onSaved: OnSaved
  readonly #waiting: Scrubbed[] = []
  #waitingText = 0

  constructor(memories: Memories, onSaved: OnSaved) {
    this.#memories = memories
    this.#onSaved = onSaved
  }

  async add(memory: Scrubbed): Promise<void> {
    this.#waiting.push(memory)
    this.#waitingText += memory.text.length
    const isFull = this.#waiting.length >= MOST_WAITING || this.#waitingText >= MOST_WAITING_TEXT
    if (isFull) await this.flush()
  }

  async flush(): Promise<void> {
    const memories = this.#memories
    await inShortTransactions(memories.database, this.#waiting.splice(0), (memory) =>
      this.#onSaved(memories.insert(memory), memory),
    )
    this.#waitingText = 0
  }
}
