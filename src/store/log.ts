import { appendFileSync, existsSync, renameSync, statSync } from 'node:fs'
import { escapeLabels } from '../core/context.ts'
import { clip, oneLine } from '../core/text.ts'
import { PRIVATE_FILE, readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { linesFromEnd } from '../system/tail.ts'
import { redact } from './redact.ts'

const LARGEST_LOG = 1024 * 1024
const LONGEST_TEXT = 4000
const LONGEST_REPORT = 600

export interface LogEntry {
  kind: 'failure' | 'notice' | 'output' | 'debug'
  text: string
  host?: string
  session?: string
  /** Which hook failed, with the path of the project that it ran in. */
  hook?: { plugin: string; event: string; project: string }
}

/** An error or a warning as one short line, which is safe to show and to store. */
export function tidyReport(text: string): string {
  return clip(escapeLabels(oneLine(redact(text))), LONGEST_REPORT)
}

/** Appends one JSON line to the log, which keeps the last one or two megabytes. Never throws. */
export function log(home: Home, entry: LogEntry): void {
  const text = clip(redact(entry.text), LONGEST_TEXT)
  const line = JSON.stringify({ at: new Date().toISOString(), ...entry, text })
  try {
    const size = statSync(home.log, { throwIfNoEntry: false })?.size ?? 0
    if (size > LARGEST_LOG) renameSync(home.log, `${home.log}.1`)
    appendFileSync(home.log, `${line}\n`, { mode: PRIVATE_FILE })
  } catch {
    // On a full or read-only disk, the host's own error stream still carries the report.
  }
}

/** Drops the lines that hold any of the quotes. */
export function eraseFromLog(home: Home, quotes: readonly string[]): void {
  const sought = quotes.map((quote) => JSON.stringify(quote).slice(1, -1))
  for (const file of [home.log, `${home.log}.1`]) {
    const content = readText(file) ?? ''
    const found = sought.filter((quote) => content.includes(quote))
    if (found.length === 0) continue
    const kept = content.split('\n').filter((line) => !found.some((quote) => line.includes(quote)))
    writeAtomically(file, kept.join('\n'))
  }
}

/** The entries of the current log file, newest first. */
export function* recentLog(home: Home): Generator<LogEntry & { at: string }> {
  if (!existsSync(home.log)) return
  for (const line of linesFromEnd(home.log, LARGEST_LOG)) {
    try {
      yield JSON.parse(line.toString())
    } catch {
      // The empty line at the end, or one that a full disk cut short.
    }
  }
}
