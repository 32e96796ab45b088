// Finds the line of a command's output that says what went wrong.
import { stripVTControlCharacters } from 'node:util'
import { clip, oneLine } from '../../core/text.ts'
import { scrubText } from '../../store/scrub-text.ts'

const LONGEST_LINE = 160
/** How much of each end of an output is read. */
const EDGE = 2000
const EDGE_LINES = 2

/** How shells, argument parsers and loaders say that a command could not even begin. */
const COULD_NOT_START =
  /\b(not found|no such file|permission denied|not recognized|cannot find (module|package)|no module named|missing script|(unknown|unrecognized|unexpected|illegal|invalid) (sub)?(option|command|argument|flag))/i
const ERROR = /(error|exception)\b|\b(fatal|cannot|could not|unable to|undefined|denied|refused)\b/i
/** Says only that something failed, or quotes a command or a numbered line of source. */
const SAYS_NOTHING =
  /\b(task|command) failed|\bexit(ed with)? (code|status)|\d errors?\b|^(\[\S+\] )?[$>] |^\s*\d+\s/i
/** As in `cat: illegal option` and `error: …`, and unlike a line of source code or a match of grep. */
const DIAGNOSTIC = /^(npm error |[\w/()-]+(\.exe)? ?:( |\d+: [a-z]))/

/** The redacted line, for a command that is known to have failed. */
export function findErrorLine(
  output: string,
  withoutEchoes: (text: string) => string,
): string | undefined {
  const text = withoutEchoes(scrubText(edgesOf(output)))
  const lines = linesOf(text).filter((line) => !SAYS_NOTHING.test(line))
  const found = lines.find(couldNotStart) ?? lines.find((line) => ERROR.test(line))
  return found && clip(oneLine(found), LONGEST_LINE)
}

/** For a command whose exit status is unknown: whether it begins or ends as a failure does. */
export function looksFailed(output: string): boolean {
  const lines = linesOf(edgesOf(output))
  return [...lines.slice(0, EDGE_LINES), ...lines.slice(-EDGE_LINES)].some(
    (line) => DIAGNOSTIC.test(line) && (couldNotStart(line) || /^\w*(error|fatal):/i.test(line)),
  )
}

export function couldNotStart(line: string): boolean {
  return COULD_NOT_START.test(line)
}

/** The same for two occurrences of one error, whatever their line numbers. */
export function signatureOf(errorLine: string): string {
  return errorLine.replace(/\d+/g, '0')
}

/** Whole lines only, since half of a secret could not be recognised. */
function edgesOf(output: string): string {
  if (output.length <= 2 * EDGE) return stripVTControlCharacters(output)
  const [head, tail] = [output.slice(0, EDGE), output.slice(-EDGE)]
  return edgesOf(head.slice(0, head.lastIndexOf('\n') + 1) + tail.replace(/^[^\n]*/, ''))
}

function linesOf(text: string): string[] {
  return text.split(/[\r\n]+/).filter((line) => line.trim())
}
