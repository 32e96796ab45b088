// Pieces of POSIX shell code. None uses a backslash of its own, so `asPath` can change them all.

const WINDOWS_VARIABLES = new Map([
  ['USERPROFILE', '"$HOME"'],
  ['HOMEPATH', '"$HOME"'],
  ['APPDATA', '"$HOME"/AppData/Roaming'],
  ['LOCALAPPDATA', '"$HOME"/AppData/Local'],
  ['TEMP', '"$TMPDIR"'],
  ['TMP', '"$TMPDIR"'],
  ['CD', '"$PWD"'],
])

export function literal(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`
}

/** Text whose `*` and `?` match file names, as they do on Windows even inside quotes. */
export function pattern(text: string): string {
  return text.replace(/[^*?]+/g, literal) || "''"
}

export function asPath(word: string): string {
  return word.replaceAll('\\', '/')
}

export function environmentVariable(name: string): string {
  const upper = identifier(name).toUpperCase()
  return WINDOWS_VARIABLES.get(upper) ?? `"$${upper}"`
}

export function identifier(name: string): string {
  return name.replace(/\W/g, '_')
}

export function group(code: string): string {
  return `{ ${code.trim() || ':'}\n}`
}

/** The test of `find` for any of these names. */
export function named(patterns: readonly string[]): string {
  return `'(' ${patterns.map((each) => `-iname ${each}`).join(' -o ')} ')'`
}
