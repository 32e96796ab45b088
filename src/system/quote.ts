/**
 * One word for a POSIX shell. The quotes are closed after each `$`, because some hosts expand
 * `$NAME` in their settings before any shell sees them.
 */
export function quote(word: string): string {
  return `'${word.replaceAll("'", () => `'\\''`).replaceAll('$', () => "$''")}'`
}
