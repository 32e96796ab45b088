import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Memories } from '../src/plugins/memory/memories.ts'
import { scrub } from '../src/plugins/memory/scrub.ts'
import { search } from '../src/plugins/memory/search/index.ts'
import { Database } from '../src/store/database.ts'
import { connect } from '../src/store/sqlite.ts'
import { Store } from '../src/store/store.ts'
import { type Collection, gitBugs, HAS_DATA, type Line, locomo, NO_DATA } from './recall-data.ts'
import { heading, report, skipped } from './report.ts'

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
    show('LoCoMo turn R@10', recallAt(10, turns.flat()), 73)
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
