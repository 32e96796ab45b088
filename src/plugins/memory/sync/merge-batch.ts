import {
  extend,
  formatHistory,
  lastTime,
  latestId,
  newVersion,
  parseHistory,
  timeAfter,
} from './history.ts'
import { type Change, merge } from './merge.ts'
import type { Shared } from './record.ts'
import type { Team } from './team.ts'

/** Merges changes into the team's records. Use it while holding the project's row. */
export class BatchMerge {
  readonly #team: Team
  readonly #project: string
  readonly #records = new Map<string, Shared>()
  readonly #toWrite = new Map<string, Shared>()

  constructor(team: Team, project: string) {
    this.#team = team
    this.#project = project
  }

  /** Returns the records to write. */
  async run(changes: Change[]): Promise<Shared[]> {
    await this.#mergeAll(changes)
    await this.#eraseOrphans([...this.#toWrite.values()])
    return [...this.#toWrite.values()]
  }

  record(id: string): Shared | undefined {
    return this.#records.get(id)
  }

  async #mergeAll(changes: Change[]): Promise<void> {
    if (changes.length === 0) return
    await this.#load('id', idsOf(changes))
    const outcomes = changes.map((change) => {
      const before = this.record(change.id)
      const outcome = merge(change, before, this.#project)
      const isLevel = before && latestId(parseHistory(before.history)) === latestId(change.history)
      // Even if it stays as it was: its new number is what brings it to the clone that differs.
      if (outcome.record && !isLevel) this.#write(outcome.record)
      return outcome
    })
    const losers = outcomes.flatMap(({ loser }) => loser ?? [])
    await this.#load('id', idsOf(losers))
    // One that is there already may have been edited or forgotten since.
    for (const loser of losers) if (!this.record(loser.id)) this.#write(loser)
    await this.#mergeAll(outcomes.flatMap(({ moved }) => moved ?? []))
  }

  /** Forgetting a memory covers what lost to it, whichever of the two reaches the database first. */
  async #eraseOrphans(written: Shared[]): Promise<void> {
    if (written.length === 0) return
    const forgotten = written.filter((record) => forgottenAt(record) > 0)
    const winners = written.flatMap(({ lost_to }) => lost_to ?? [])
    await this.#load('lost_to', idsOf(forgotten))
    await this.#load('id', winners)
    const orphans = [...this.#records.values()].filter((record) => this.#isOrphan(record))
    const tombstones = orphans.map(erased)
    for (const tombstone of tombstones) this.#write(tombstone)
    await this.#eraseOrphans(tombstones)
  }

  #isOrphan({ body, history, lost_to }: Shared): boolean {
    const winner = body !== null && lost_to !== null && this.record(lost_to)
    if (!winner) return false
    // The first release did not say when it made one, so that is taken to be recent.
    return forgottenAt(winner) > (lastTime(parseHistory(history), 'savedAt') || Date.now())
  }

  async #load(column: 'id' | 'lost_to', values: string[]): Promise<void> {
    for (const record of await this.#team.memories(column, values)) {
      if (!this.#records.has(record.id)) this.#records.set(record.id, record)
    }
  }

  #write(record: Shared): void {
    this.#records.set(record.id, record)
    this.#toWrite.set(record.id, record)
  }
}

function idsOf(items: { id: string }[]): string[] {
  return items.map(({ id }) => id)
}

function forgottenAt({ body, history }: Shared): number {
  return body === null ? Infinity : lastTime(parseHistory(history), 'forgottenAt')
}

function erased(record: Shared): Shared {
  const history = parseHistory(record.history)
  const version = newVersion({ forgottenAt: timeAfter(history, Date.now()) })
  return { ...record, body: null, history: formatHistory(extend(history, version)) }
}
