// Where two copies of one event meet, so that the second can reuse the first one's answers.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Answer } from '../core/answers.ts'
import type { FailureCause } from '../core/failure.ts'
import { redact } from '../store/redact.ts'
import { retryWhileLocked } from '../store/retry.ts'
import type { Schema, Store } from '../store/store.ts'
import { isAlive } from '../system/presence.ts'

const WINDOW_MS = 5000
const LONGEST_WAIT_MS = 125_000
const PAUSE_MS = 10
const MOST_REMEMBERED = 500
const LOCK_WAIT_MS = 300

/** By plugin name. A plugin that is not here answered nothing. */
export type Answers = Record<string, { answer?: Answer; cause?: FailureCause; detail?: string }>

export interface Dedupe {
  /** The first copy's answers; or nothing, and then the caller is the first and must `settle`. */
  join(key: string): Promise<Answers | undefined> | undefined
  /** Without answers, each other copy answers for itself. */
  settle(key: string, answers: Answers | undefined): Promise<void> | undefined
}

/** For the server, where both copies meet in one process. */
export function dedupeInMemory(): Dedupe {
  type Entry = { until: number; answers?: Answers; waiting?: ((answers?: Answers) => void)[] }
  const entries = new Map<string, Entry>()
  return {
    join(key) {
      for (const [oldest, { until, waiting }] of entries) {
        if (until > Date.now() && (entries.size < MOST_REMEMBERED || waiting)) break
        entries.delete(oldest)
      }
      const entry = entries.get(key)
      if (entry?.waiting) return new Promise((resolve) => entry.waiting?.push(resolve))
      if (entry && entry.until > Date.now()) return Promise.resolve(entry.answers)
      entries.set(key, { until: Date.now() + LONGEST_WAIT_MS, waiting: [] })
      return undefined
    },
    settle(key, answers) {
      for (const resolve of entries.get(key)?.waiting ?? []) resolve(answers)
      entries.set(key, { until: Date.now() + WINDOW_MS, answers })
      return undefined
    },
  }
}

const SCHEMA: Schema = {
  owner: 'copies',
  file: 'events.db',
  migrations: [
    'CREATE TABLE copies (key TEXT PRIMARY KEY, pid INTEGER, until INTEGER, answers TEXT)',
  ],
}

/** For the one-shot entry. If the store fails, each copy simply answers for itself. */
export function dedupeInStore(store: Store): Dedupe {
  async function join(key: string): Promise<Answers | undefined> {
    const database = store.open(SCHEMA)
    database.run('DELETE FROM copies WHERE until < ?', Date.now())
    const claim = 'INSERT OR IGNORE INTO copies VALUES (?, ?, ?, NULL)'
    if (database.run(claim, key, process.pid, Date.now() + LONGEST_WAIT_MS).changes > 0) return
    for (let wasAlive = true; ; await sleep(PAUSE_MS)) {
      const first = database.get<{ pid: number; answers: string | null }>(
        'SELECT pid, answers FROM copies WHERE key = ? AND until >= ?',
        key,
        Date.now(),
      )
      if (first?.answers) return JSON.parse(first.answers) ?? undefined
      if (!first || !wasAlive) return undefined
      wasAlive = isAlive(first.pid)
    }
  }
  return {
    join: (key) => retryWhileLocked(LOCK_WAIT_MS, () => join(key)).catch(() => undefined),
    async settle(key, answers) {
      const json = JSON.stringify(answers ?? null, (_, value: unknown) =>
        typeof value === 'string' ? redact(value) : value,
      )
      try {
        const update = 'UPDATE copies SET answers = ?, until = ? WHERE key = ?'
        await retryWhileLocked(LOCK_WAIT_MS, () =>
          store.open(SCHEMA).run(update, json, Date.now() + WINDOW_MS, key),
        )
      } catch {
        // A waiting copy sees this process end, and goes ahead.
      }
    },
  }
}
