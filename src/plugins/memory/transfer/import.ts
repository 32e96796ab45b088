import { isUtf8 } from 'node:buffer'
import { UserError } from '../../../core/errors.ts'
import { isFields, text } from '../../../core/json.ts'
import { KINDS, SEVERITIES } from '../../../core/memory.ts'
import { count } from '../../../core/text.ts'
import { linesOf } from '../../../system/lines.ts'
import type { Memories } from '../memories.ts'
import type { Draft } from '../memory.ts'
import { type Scrubbed, scrub } from '../scrub.ts'
import { Batches } from './batches.ts'
import { fromLine } from './line.ts'
import { wrapInexactNumbers } from './numbers.ts'
import { Staging } from './staging.ts'

const LONGEST_LINE_MB = 2
const MOST_NAMED = 20
const CHOICES: Record<string, readonly string[]> = { kind: KINDS, severity: SEVERITIES }

/** The usual reasons for a line not being JSON, each with its remedy. */
const SLIPS: [RegExp, string][] = [
  [/^\[/, "It begins an array. Put one object on each line, as `jq -c '.[]'` does."],
  [/^(#|\/\/|```)/, 'Remove comments and Markdown fences.'],
  [/\r/, 'Save the file with LF or CRLF line ends.'],
  [/,(\s*[}\]]|$)/, 'Remove the trailing comma.'],
  [/:\s*(NaN|-?Infinity)\b/, 'Write null for NaN and Infinity.'],
]

/** How many there were, and the first few by name. */
export interface Named {
  total: number
  names: string[]
}

export interface Imported {
  added: number
  known: number
  /** Ids that are stored with other text, which stays. */
  differing: Named
  forgotten: Named
  /** Ids that were added with a kind or a severity that Belay does not know. */
  unrecognised: Named
}

/** Imports JSON Lines, or nothing at all if one of them is bad. */
export async function importLines(
  memories: Memories,
  source: AsyncIterable<Buffer>,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const staging = new Staging()
  try {
    await check(source, memories.project, staging)
    return await write(staging, memories, onProgress)
  } finally {
    staging.close()
  }
}

async function check(source: AsyncIterable<Buffer>, project: string, into: Staging): Promise<void> {
  const faults: Named = { total: 0, names: [] }
  let number = 0
  for await (const bytes of linesOf(source, LONGEST_LINE_MB * 1024 * 1024)) {
    number++
    try {
      const memory = readLine(bytes, project)
      if (memory) into.add(number, memory)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      note(faults, `  line ${number}: ${error.message}`)
    }
  }
  if (faults.total === 0) return
  const more = faults.total > MOST_NAMED ? [`  and ${faults.total - MOST_NAMED} more`] : []
  const heading = `Nothing was imported. Mend ${count(faults.total, 'line')} and run it again:`
  throw new UserError([heading, ...faults.names, ...more].join('\n'))
}

function readLine(bytes: Buffer | undefined, project: string): Scrubbed | undefined {
  if (!bytes) throw new UserError(`It is over ${LONGEST_LINE_MB} MB long. Split it.`)
  if (!isUtf8(bytes)) throw new UserError('It is not UTF-8. Save the file in that encoding.')
  const line = bytes.toString().trim()
  return line === '' ? undefined : scrub(parseDraft(line, project))
}

function parseDraft(line: string, project: string): Draft {
  const draft = fromLine(withLowerCaseChoices(parse(line)), project)
  if (!draft.extra) return draft
  const exact = JSON.parse(wrapInexactNumbers(line))
  const extra = Object.keys(draft.extra).map((key) => [key, exact[key]])
  return { ...draft, extra: Object.fromEntries(extra) }
}

/** "Lesson" can only mean a lesson. */
function withLowerCaseChoices(line: unknown): unknown {
  if (!isFields(line)) return line
  const corrected = Object.entries(CHOICES).flatMap(([key, choices]) => {
    const choice = choices.find((each) => each === text(line[key])?.trim().toLowerCase())
    return choice ? [[key, choice]] : []
  })
  return { ...line, ...Object.fromEntries(corrected) }
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    const [, remedy] = SLIPS.find(([slip]) => slip.test(line)) ?? []
    throw new UserError(`It is not valid JSON. ${remedy ?? 'Put one whole object on each line.'}`)
  }
}

async function write(
  staging: Staging,
  memories: Memories,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const imported: Imported = {
    added: 0,
    known: 0,
    differing: { total: 0, names: [] },
    forgotten: { total: 0, names: [] },
    unrecognised: { total: 0, names: [] },
  }
  let done = 0
  const batches = new Batches(memories, ({ result, memory }, { id, text, hasOwnId }) => {
    if (result === 'forgotten') note(imported.forgotten, id)
    else if (hasOwnId && memory.text !== text) note(imported.differing, id)
    else imported[result]++
    const hasUnknownChoice = Object.keys(CHOICES).some((key) => memory.extra?.[key])
    if (result === 'added' && hasUnknownChoice) note(imported.unrecognised, memory.id)
    onProgress(++done / staging.size)
  })
  for (const memory of staging) await batches.add(memory)
  await batches.flush()
  return imported
}

function note(named: Named, name: string): void {
  if (named.total++ < MOST_NAMED) named.names.push(name)
}
