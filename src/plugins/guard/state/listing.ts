import { clip, oneLine } from '../../../core/text.ts'

const MOST_NAMED = 5

/** The first few names on one line, and how many more there are. */
export function listing(names: readonly string[], isComplete = true): string {
  const distinct = [...new Set(names)]
  const shown = distinct.slice(0, MOST_NAMED).map((name) => clip(oneLine(name), 160))
  const more = distinct.length - shown.length
  if (more === 0) return shown.join(', ')
  return `${shown.join(', ')} and ${isComplete ? '' : 'over '}${more.toLocaleString('en-US')} more`
}
