// Compares command lines as text, which is all that is left of one from an earlier session.

/** Longer lines are scripts for one occasion. */
const LONGEST_LINE = 500
const LEAST_LIKENESS = 0.5

const OUTPUT_FILTER = /\s*\|\s*(head|tail|grep|tee)\b[^|;&]*$/
const OVERRIDE = /^(sudo|rm|-\w?f|--force.*|--no-verify|--hard|--insecure|--no-gpg-sign)$/

/** The line without what only trims its output. Nothing for a script. */
export function essenceOf(line: string): string | undefined {
  if (line.length > LONGEST_LINE || line.trim().includes('\n')) return undefined
  let essence = line.replace(/\s+2>&1/g, '').trim()
  while (OUTPUT_FILTER.test(essence)) essence = essence.replace(OUTPUT_FILTER, '')
  return essence
}

/** Whether the line may succeed although a command in it failed. */
export function mayHideFailure(line: string): boolean {
  return /[|;]/.test(line)
}

/** Whether half of the two lines is the same words, counted in characters. */
export function areAlike(one: string, other: string): boolean {
  const [words, others] = [wordsOf(one), wordsOf(other)]
  const shared = words.filter((word) => others.includes(word))
  const sizeOf = (some: string[]): number => some.join('').length
  return (2 * sizeOf(shared)) / (sizeOf(words) + sizeOf(others)) >= LEAST_LIKENESS
}

export function beginAlike(one: string, other: string): boolean {
  return wordsOf(one)[0] === wordsOf(other)[0]
}

export function asksForHelp(line: string): boolean {
  return wordsOf(line).some((word) => word === '--help' || word === '--version')
}

/** Forcing a way past an error may have been right once, and is no advice for the next time. */
export function addsOverride(failed: string, next: string): boolean {
  const before = wordsOf(failed)
  return wordsOf(next).some((word) => OVERRIDE.test(word) && !before.includes(word))
}

function wordsOf(line: string): string[] {
  return [...new Set(line.split(/[\s='"]+/))]
}
