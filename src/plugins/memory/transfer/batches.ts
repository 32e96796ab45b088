import { setTimeout as sleep } from 'node:timers/promises'
import type { Memories, Saved } from '../memories.ts'
import type { Scrubbed } from '../scrub.ts'

const MOST_WAITING = 2000
const MOST_WAITING_TEXT = 2_000_000
const LONGEST_TRANSACTION_MS = 25
/** SQLite keeps no queue: another writer gets the lock only by finding it free. */
const GAP_MS = 5

type OnSaved = (saved: Saved, given: Scrubbed) => void

/** Writes many memories in short transactions, with gaps between them for other writers. */
export class Batches {
  readonly #memories: Memories
  readonly #onSaved: OnSaved
  #waiting: Scrubbed[] = []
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
    while (this.#waiting.length > 0) {
      const written = this.#memories.database.transaction(() => this.#writeSome())
      this.#waiting = this.#waiting.slice(written)
      await sleep(GAP_MS)
    }
    this.#waitingText = 0
  }

  #writeSome(): number {
    const deadline = performance.now() + LONGEST_TRANSACTION_MS
    let written = 0
    for (const memory of this.#waiting) {
      this.#onSaved(this.#memories.insert(memory), memory)
      written++
      if (performance.now() >= deadline) break
    }
    return written
  }
}
