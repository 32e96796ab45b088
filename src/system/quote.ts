/**
 * One word for a POSIX shell. The quotes are closed after each `$`, because some hosts expand
 * `$NAME` in their settings before any shell sees them.
 */
export function quote(word: string): string {
  return `'${word.replaceAll("'", () => `'\\''`).replaceAll('$', () => "$''")}'`
}

/**
 * One argument for PowerShell, which also ends a string at a curly quote. As above, no name
 * follows a `$`: the string is joined from pieces there.
 */
export function quotePowerShell(word: string): string {
  const literal = `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`
  return word.includes('$') ? `(${literal.replaceAll('$', () => "$' + '")})` : literal
}

/** Hosts expand `$NAME` in their settings, even in a quoted path. Empty quotes break the name up. */
export function unexpandable(command: string): string {
  return command.replace(/\$(?=[\w{])/g, () => "$''")
}

/** For a command that is shown to the user. */
export function quoteIfNeeded(word: string): string {
  return /^[\w./][\w./-]*$/.test(word) ? word : quote(word)
}
