// biome-ignore lint/suspicious/noControlCharactersInRegex: removing them is the point
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\p{Surrogate}/gu

/** Without the characters that steer a terminal or reorder what a reader sees. */
export function plain(text: string): string {
  return text.replace(CONTROLS, '')
}

/** JSON in which those characters are escaped, so that it is safe to show and loses nothing. */
export function plainJson(value: unknown, indent?: number): string {
  const escaped = (control: string): string =>
    `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, indent).replace(CONTROLS, escaped)
}

/**
 * The text on one line, without characters that steer a terminal.
 *
 * @example
 * oneLine('two\n  lines') // 'two lines'
 */
export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, ' ')).trim()
}

/**
 * At most `length` UTF-16 units, ending in an ellipsis if cut, and never in half a character.
 *
 * @example
 * clip('a long sentence', 7) // 'a long…'
 */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text
  return `${text.slice(0, Math.max(0, length - 1)).replace(/[\ud800-\udbff]$/, '')}…`
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`
}

export function lineEndingOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n'
}

/** The words of a text, for a long list of names in the source. */
export function words(text: string): string[] {
  return text.trim().split(/\s+/)
}

/** The first few names on one line, and how many more there are. */
export function listing(names: readonly string[], isComplete = true, most = 5): string {
  const distinct = [...new Set(names)]
  const shown = distinct.slice(0, most).map((name) => clip(oneLine(name), 160))
  const more = distinct.length - shown.length
  if (more === 0) return shown.join(', ')
  return `${shown.join(', ')} and ${isComplete ? '' : 'over '}${more.toLocaleString('en-US')} more`
}
