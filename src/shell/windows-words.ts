import type { Word } from 'unbash'
import { parseWords } from './braces.ts'

/** The home folder as cmd, PowerShell and Git Bash write it. */
const HOME_VARIABLE = /^("?)(?:%USERPROFILE%|\$(?:env:)?USERPROFILE\b|\$\{(?:env:)?USERPROFILE\})/i

/** An unquoted word with a backslash between two names. */
const BARE_PATH = /^[^'"`\s]*[\w.:~}]\\[\w.*][^'"`\s]*$/

/** A Windows path as bash would have to be given it, since bash drops a bare backslash. */
export function respellWindowsPath(word: Word): Word {
  const withHome = word.text.replace(HOME_VARIABLE, '$1${HOME}')
  const text = BARE_PATH.test(withHome) ? withHome.replaceAll('\\', '/') : withHome
  if (text === word.text) return word
  // Only bash splits a variable at its spaces, and a user's name may have one.
  return parseWords(text.replace(/^\$\{?HOME\b\}?/, '"$HOME"'))?.[0] ?? word
}
