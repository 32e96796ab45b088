import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Memories } from '../src/plugins/memory/memories.ts'
import { scrub } from '../src/plugins/memory/scrub.ts'
import { search } from '../src/plugins/memory/search/index.ts'
import { Database } from '../src/store/database.ts'
import { connect } from '../src/store/sqlite.ts'
import { Store } from '../src/store/store.ts'
import {
  bySession,
  type Collection,
  gitBugs,
  HAS_DATA,
  type Line,
  locomo,
  NO_DATA,
  sessionOf,
} from './recall-data.ts'
import { heading, report, skipped } from './report.ts'

const TUNED_ON = 3
const BATCH = 500
const ENGINES = { Belay: belay, 'plain FTS5': plainFts5 }

interface Engine {
  add(lines: Line[]): Promise<void>
  /** Ids, the best first. */
  find(query: string, limit: number): string[]
  close(): void
}

interface Outcome {
  found: string[]
  relevant: string[]
}

export async function ranking(): Promise<void> {
  heading('Ranking')
  if (!HAS_DATA) return skipped('LoCoMo and GitBugs', NO_DATA)
  for (const [name, open] of Object.entries(ENGINES)) {
    const show = (what: string, value: number, atLeast?: number): void =>
      report(`${name}: ${what}`, value, '%', name === 'Belay' && atLeast ? { atLeast } : undefined)
    const turns = await ask(open, locomo())
    const sessions = (await ask(open, locomo().map(bySession))).map(asSessions)
    const derived = turns.flatMap(asSessions)
    show('LoCoMo turn R@10', recallAt(10, turns.flat()), 76)
    show('  the 7 held-out conversations', recallAt(10, turns.slice(TUNED_ON).flat()))
    show('LoCoMo session R@10, a line a session', recallAt(10, sessions.flat()), 94)
    show('  the 7 held-out conversations', recallAt(10, sessions.slice(TUNED_ON).flat()))
    show('LoCoMo session hit@5, a line a session', hitAt(5, sessions.flat()), 93)
    show('LoCoMo session R@10, a line a turn', recallAt(10, derived), 94)
    show('LoCoMo session hit@5, a line a turn', hitAt(5, derived), 93)
    show('GitBugs hit@10', hitAt(10, await findDuplicates(open)), 85)
  }
}

/** Writes as an import does: scrubbed, in short transactions. */
export async function fill(memories: Memories, lines: Line[]): Promise<void> {
  for (let start = 0; start < lines.length; start += BATCH) {
    const drafts = lines.slice(start, start + BATCH)
    const batch = drafts.map(({ id, text, at = new Date().toISOString(), session }) =>
      scrub({ id, text, at, session, project: memories.project }),
    )
    memories.database.transaction(() => batch.map((memory) => memories.insert(memory)))
  }
}

async function ask(open: () => Engine, collections: Collection[]): Promise<Outcome[][]> {
  const outcomes: Outcome[][] = []
  for (const { lines, questions } of collections) {
    const engine = open()
    await engine.add(lines)
    const limit = Math.min(100, lines.length)
    outcomes.push(
      questions.map(({ text, relevant }) => ({ found: engine.find(text, limit), relevant })),
    )
    engine.close()
  }
  return outcomes
}

/** A report's title is asked of the reports before it. */
async function findDuplicates(open: () => Engine): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const reports of gitBugs()) {
    const engine = open()
    const ids = reports.map(({ id }) => id)
    let added = 0
    for (const [index, { title, duplicates }] of reports.entries()) {
      const relevant = duplicates.filter((id) => ids.slice(0, index).includes(id))
      if (relevant.length === 0) continue
      await engine.add(reports.slice(added, index))
      added = index
      outcomes.push({ found: engine.find(title, 10), relevant })
    }
    engine.close()
  }
  return outcomes
}

function asSessions(outcomes: Outcome[]): Outcome[] {
  const sessions = (ids: string[]): string[] => [...new Set(ids.map(sessionOf))]
  return outcomes.map(({ found, relevant }) => ({
    found: sessions(found),
    relevant: sessions(relevant),
  }))
}

function shareFound(depth: number, { found, relevant }: Outcome): number {
  return relevant.filter((id) => found.slice(0, depth).includes(id)).length / relevant.length
}

function recallAt(depth: number, outcomes: Outcome[]): number {
  const total = outcomes.reduce((sum, outcome) => sum + shareFound(depth, outcome), 0)
  return (100 * total) / outcomes.length
}

function hitAt(depth: number, outcomes: Outcome[]): number {
  return (
    (100 * outcomes.filter((outcome) => shareFound(depth, outcome) > 0).length) / outcomes.length
  )
}

function belay(): Engine {
  const root = mkdtempSync(join(tmpdir(), 'belay-'))
  const store = new Store(root)
  const memories = new Memories(store, 'bench')
  return {
    add: (lines) => fill(memories, lines),
    find: (query, limit) => search(memories, query, { limit }).map(({ memory }) => memory.id),
    close() {
      store.close()
      rmSync(root, { recursive: true })
    },
  }
}

function plainFts5(): Engine {
  const database = new Database(connect(':memory:'))
  database.exec("CREATE VIRTUAL TABLE lines USING fts5(id UNINDEXED, text, tokenize = 'porter')")
  return {
    async add(lines) {
      for (const { id, text } of lines) database.run('INSERT INTO lines VALUES (?, ?)', id, text)
    },
    find(query, limit) {
      const words = query.match(/[\p{L}\p{N}]+/gu)?.map((word) => `"${word}"`) ?? []
      const select = `SELECT id FROM lines WHERE lines MATCH ? ORDER BY rank LIMIT ${limit}`
      return database.all<{ id: string }>(select, words.join(' OR ')).map(({ id }) => id)
    },
    close: () => database.close(),
  }
}
