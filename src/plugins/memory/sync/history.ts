// A memory's history lists the versions that it has been through, oldest first. Each says what it
// did, so any two copies can be merged, also when the database has lost versions in a restore.
import { randomBytes } from 'node:crypto'
import { digest } from '../fields.ts'
import { PARTS, type Part } from './parts.ts'

export interface Version {
  id: string
  /** The parts that it changed. Unknown if the first release wrote it. */
  parts?: readonly Part[]
  /** When somebody chose to keep the memory, or to forget it. */
  savedAt?: number
  forgottenAt?: number
}

export type History = readonly Version[]

const LONGEST = 200
const ORIGIN_LENGTH = 8

/** Short, since the first release refuses a history of over 10,000 bytes. */
const LETTERS: Record<Part, string> = {
  text: 't',
  kind: 'k',
  pinned: 'p',
  severity: 's',
  when: 'w',
  supersededBy: 'u',
  details: 'd',
}

/** Written as `ID:LETTERS:SAVED:FORGOTTEN`, or as a bare id by the first release. */
export function formatHistory(history: History): string[] {
  return history.map(({ id, parts, savedAt, forgottenAt }) => {
    if (!parts) return id
    const letters = parts.map((part) => LETTERS[part]).join('')
    return [id, letters, savedAt, forgottenAt].join(':')
  })
}

export function parseHistory(written: readonly string[]): History {
  const timeOf = (digits = ''): number | undefined =>
    /^\d{1,15}$/.test(digits) ? Number(digits) : undefined
  return written.map((version) => {
    const [id = '', letters, saved, forgotten] = version.split(':')
    if (letters === undefined) return { id }
    const parts = PARTS.filter((part) => letters.includes(LETTERS[part]))
    return { id, parts, savedAt: timeOf(saved), forgottenAt: timeOf(forgotten) }
  })
}

export function newVersion(effects: Omit<Version, 'id'> = {}): Version {
  return { id: randomBytes(8).toString('hex'), parts: [], ...effects }
}

/** Its id begins with a hash of the text, which stays the memory's origin through every edit. */
export function firstVersion(text: string, effects: Omit<Version, 'id'>): Version {
  const version = newVersion(effects)
  return { ...version, id: digest(text).slice(0, ORIGIN_LENGTH) + version.id.slice(ORIGIN_LENGTH) }
}

export function originOf([first]: History): string | undefined {
  return first?.id.slice(0, ORIGIN_LENGTH)
}

export function latestId(history: History): string | undefined {
  return history.at(-1)?.id
}

export function has(history: History, id: string | undefined): boolean {
  return history.some((version) => version.id === id)
}

export function extend(history: History, ...versions: Version[]): History {
  return [...history, ...versions].slice(-LONGEST)
}

export function isFull(history: History): boolean {
  return history.length >= LONGEST
}

/** The versions of `history` that `other` has not been through. */
export function missingFrom(other: History, history: History): History {
  const ids = new Set(other.map(({ id }) => id))
  const firstShared = history.findIndex(({ id }) => ids.has(id))
  if (firstShared < 0) return isFull(other) ? [] : history
  // A full history has dropped its oldest versions, and the first release's clones kept only one.
  const mayLackStart = isFull(other) || !other[0]?.parts
  return history.slice(mayLackStart ? firstShared : 0).filter(({ id }) => !ids.has(id))
}

export function mayHaveChanged(history: History, part: Part): boolean {
  return history.some(({ parts }) => parts?.includes(part) ?? true)
}

export function lastTime(history: History, event: 'savedAt' | 'forgottenAt'): number {
  return Math.max(0, ...history.map((version) => version[event] ?? 0))
}

/** `time`, moved on if need be, so that a wrong clock cannot put it before what it follows. */
export function timeAfter(history: History, time: number): number {
  return Math.max(time, lastTime(history, 'savedAt') + 1, lastTime(history, 'forgottenAt') + 1)
}
