import { homedir } from 'node:os'
import { structuredPatch } from 'diff'
import { loadConfig } from '../../config/index.ts'
import { readTable } from '../../config/table.ts'
import { clip, count } from '../../core/text.ts'
import { checkpointsOf } from '../../plugins/checkpoints/context.ts'
import { locateCall } from '../../plugins/checkpoints/review/calls.ts'
import { readCopies } from '../../plugins/checkpoints/review/files.ts'
import { isSecretFile } from '../../plugins/guard/rules/secret-files.ts'
import { GUARD_TABLE } from '../../plugins/guard/settings.ts'
import { redact } from '../../store/redact.ts'
import type { PageContext } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Diff, Hunk } from '../shapes.ts'

const MOST_BYTES = 256 * 1024
const MOST_LINES = 2000
const LONGEST_LINE = 1000
/** The time to compare two files grows with the square of this. */
const MOST_EDITS = 1000
const UNSEEN = /[^\P{C}\t]/gu
const REDACTED = 'Secrets and private parts are left out, and so is any change to them.'

/** What a call did to one file. No secret file's text, and no secret, leaves this function. */
export async function diff(context: PageContext, { id, name }: Input<'diff'>): Promise<Diff> {
  const located = await locateCall(checkpointsOf(context), id)
  const copies = readCopies(located, name, MOST_BYTES)
  if ('missing' in copies) return only(copies.missing)

  const config = loadConfig(context.home, located.tree.root).value
  const guard = { settings: readTable(GUARD_TABLE, config).value, userHome: homedir() }
  const [before, after] = [copies.before.toString(), copies.after.toString()]
  if ([before, after].some((text) => text && isSecretFile(copies.path, guard, text))) {
    return only('This file holds secrets, so its text is hidden.')
  }
  if (before === after) return only('Its text did not change.')
  if (before.includes('\0') || after.includes('\0')) return only('It is not a text file.')
  // Each is redacted whole, since a secret such as a key may be known only by a line far above it.
  const shown = { before: redact(before), after: redact(after) }
  const { hunks, notes } = compare(shown.before, shown.after)
  const isWhole = shown.before === before && shown.after === after
  return { hunks, notes: isWhole ? notes : [...notes, REDACTED] }
}

function compare(before: string, after: string): Diff {
  const options = { context: 3, maxEditLength: MOST_EDITS }
  const patch = structuredPatch('', '', before, after, '', '', options)
  const hunks = patch?.hunks ?? [wholeReplacement(before, after)]

  let room = MOST_LINES
  const shown = hunks.flatMap(({ oldStart, newStart, lines }) => {
    const fitting = lines.slice(0, Math.max(0, room)).map(visible)
    room -= lines.length
    return fitting.length > 0 ? { oldStart, newStart, lines: fitting } : []
  })
  return { hunks: shown, notes: room < 0 ? [`${count(-room, 'more line')} not shown.`] : [] }
}

/** A character that cannot be seen, or that reorders the line, is spelled out for the reviewer. */
function visible(line: string): string {
  const spell = (unseen: string): string => `\\u{${unseen.codePointAt(0)?.toString(16)}}`
  return clip(line.replace(/\r$/, ''), LONGEST_LINE).replace(UNSEEN, spell)
}

function wholeReplacement(before: string, after: string): Hunk {
  const signed = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line.trimEnd())
  return { oldStart: 1, newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }
}

function only(note: string): Diff {
  return { hunks: [], notes: [note] }
}
