// LoCoMo and GitBugs have licences of their own, so they are read from $BELAY_DATA/recall.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Draft } from '../src/plugins/memory/memory.ts'
import { seededRandom } from './measure.ts'

export type Line = Omit<Draft, 'project'> & { id: string }

export interface Question {
  text: string
  /** Ids of the lines that answer it. */
  relevant: string[]
}

export interface Collection {
  lines: Line[]
  questions: Question[]
}

/** Invented and model-labelled. A prompt with nothing relevant should be given nothing. */
export interface CodingSet {
  turns: { id: string; session: string; prompt: string; reply: string }[]
  prompts: Question[]
}

interface Conversation {
  conversation: Record<string, unknown>
  qa: { question: string; evidence: string[] }[]
}

const DATA = join(process.env.BELAY_DATA ?? '', 'recall')
export const HAS_DATA = ['locomo', 'gitbugs'].every((name) => existsSync(join(DATA, name)))
export const NO_DATA = 'set BELAY_DATA to a folder with recall/locomo and recall/gitbugs'
const TRACKERS = ['hadoop', 'SeaMonkey']

export function codingSet(name: string): CodingSet {
  return JSON.parse(readFileSync(`bench/data/${name}.json`, 'utf8'))
}

/** One line a turn. A turn's id is its session's, a colon and a number. */
export function locomo(): Collection[] {
  const all: Conversation[] = JSON.parse(readFileSync(join(DATA, 'locomo/locomo10.json'), 'utf8'))
  return all.map(({ conversation, qa }) => ({
    lines: Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .flatMap((key) => {
        const day = String(conversation[`${key}_date_time`]).split(' on ')[1]
        const at = new Date(`${day} 12:00 UTC`).toISOString()
        const turns = conversation[key] as { speaker: string; dia_id: string; text: string }[]
        return turns.map(({ speaker, dia_id: id, text }) => {
          return { id, at, session: sessionOf(id), text: `${speaker}: ${text}` }
        })
      }),
    questions: qa
      .filter(({ evidence }) => evidence.length > 0)
      .map(({ question, evidence }) => ({ text: question, relevant: evidence })),
  }))
}

function sessionOf(turnId: string): string {
  return turnId.replace(/:.*/, '')
}

/** Each tracker's reports, oldest first, with the ids that each is linked to as a duplicate. */
export function gitBugs(): (Line & { title: string; duplicates: string[] })[][] {
  return TRACKERS.map((tracker) => {
    const links = csv(`${tracker}_bugs-combined.csv`)
    const reports = csv(`${tracker}_bugs.csv`).map((row) => {
      const { 'Issue id': id = '', Summary: title = '', Created = '', Description } = row
      const at = new Date(Created.includes('+') ? Created : `${Created} UTC`).toISOString()
      const linked = links.find((link) => link['Issue id'] === id)?.['Duplicate id']
      const text = `${title}\n${Description}`.slice(0, 100_000)
      return { id, at, title, text, duplicates: linked?.match(/\d+/g) ?? [] }
    })
    return reports.sort((a, b) => a.at.localeCompare(b.at))
  })
}

/** Technical talk about other projects: runs of words cut from the bug reports. */
export function unrelated(amount: number, words: number, seed: number): Line[] {
  const all = gitBugs().flatMap((reports) =>
    reports.flatMap(({ text }) => text.slice(0, 3000).split(/\s+/)),
  )
  const random = seededRandom(seed)
  return Array.from({ length: amount }, (_, index) => {
    const start = Math.floor(random() * (all.length - words))
    const text = all.slice(start, start + words).join(' ')
    return { id: `other-${seed}-${index}`, session: `other-${index >> 3}`, text }
  })
}

function csv(name: string): Record<string, string | undefined>[] {
  const text = readFileSync(join(DATA, 'gitbugs', name), 'utf8')
  const rows: string[][] = [[]]
  for (const [, quoted, bare = '', end] of text.matchAll(
    /(?:"([^"]*(?:""[^"]*)*)"|([^,\r\n]*))(,|\r?\n|$)/g,
  )) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? bare)
    if (end !== ',') rows.push([])
  }
  const [names = [], ...records] = rows.filter((row) => row.length > 1)
  return records.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])))
}
