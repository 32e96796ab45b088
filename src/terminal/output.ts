import { homedir } from 'node:os'
import { sep } from 'node:path'
import { stripVTControlCharacters, styleText } from 'node:util'
import { plain, plainJson } from '../core/text.ts'
import { MINUTE_MS } from '../core/time.ts'

type Style = 'bold' | 'dim' | 'green' | 'yellow' | 'red' | 'cyan'

const hasColour = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'

/** Also takes control characters out, so it is safe on text from anywhere. */
export function paint(style: Style, text: string): string {
  return hasColour ? styleText(style, plain(text)) : plain(text)
}

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`)
}

export function printJson(value: unknown): void {
  print(plainJson(value, 2))
}

export function warn(text: string): void {
  process.stderr.write(`${plain(text)}\n`)
}

/** Lines with their columns aligned. The last column is not padded. */
export function columns(rows: readonly string[][], indent = ''): string[] {
  const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length
  const widths: number[] = []
  for (const row of rows) {
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))
  }
  const pad = (cell: string, at: number): string =>
    cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell))
  return rows.map((row) => (indent + row.map(pad).join('  ')).trimEnd())
}

export function indented(text: string, indent: string): string {
  return text.replace(/^/gm, indent)
}

/** A path as the user would type it. */
export function pretty(path: string): string {
  const home = homedir() + sep
  return plain(path.startsWith(home) ? `~${sep}${path.slice(home.length)}` : path)
}

/** How long ago, in the largest unit that fits. */
export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / MINUTE_MS)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : time.slice(0, 10)
}
