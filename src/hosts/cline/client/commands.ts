// One call of `run_commands` holds several commands. Cline starts them all at once, each in a shell
// of its own, so they are judged as separate calls.
import { fields, text } from '../../../core/json.ts'
import { quoteIfNeeded } from '../../../system/quote.ts'

const HERE_DOCUMENT = /(?<!<)<<-?\s*(?:"([^"]+)"|'([^']+)'|([\w./-]+))/

/** The entries that Cline would run, from any of the shapes that it takes. */
export function entriesOf(input: unknown): unknown[] {
  const { commands, cmd, command } = fields(input)
  const given = commands ?? (command === undefined ? cmd : undefined) ?? input
  return joinHereDocuments([given].flat())
}

/** Nothing for an entry that cannot be read, which the guard then refuses. */
export function lineOf(entry: unknown): string | undefined {
  if (isString(entry)) return entry
  const { command, args } = fields(entry)
  if (args === undefined) return text(command)
  // With `args`, the program is started without a shell.
  const words = [command, args].flat()
  return words.every(isString) ? words.map(quoteIfNeeded).join(' ') : undefined
}

/** Cline puts a here-document together again if the model sent each of its lines as an entry. */
function joinHereDocuments(entries: unknown[]): unknown[] {
  const joined: unknown[] = []
  for (let start = 0; start < entries.length; ) {
    const end = endOfCommand(entries, start)
    joined.push(end > start ? entries.slice(start, end + 1).join('\n') : entries[start])
    start = end + 1
  }
  return joined
}

function endOfCommand(entries: unknown[], start: number): number {
  const delimiter = text(entries[start])?.match(HERE_DOCUMENT)?.slice(1).find(Boolean)
  if (!delimiter) return start
  for (let end = start + 1; isString(entries[end]); end++) {
    if (text(entries[end])?.trim() === delimiter) return end
  }
  return start
}

function isString(value: unknown): value is string {
  return typeof value === 'string'
}
