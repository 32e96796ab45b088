import { expandClasses } from '../../../shell/wildcard.ts'

/** `perl` stands for ripgrep's syntax too. */
export type Syntax = 'fixed' | 'basic' | 'extended' | 'perl'

const TOKEN = /\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\?./gs
/** In a basic pattern these are plain text, and a backslash gives them their meaning. */
const OPERATOR = /^\\?[(){}|+?]$/
const ESCAPES = new Map([
  ['\\<', '\\b(?=\\w)'],
  ['\\>', '\\b(?<=\\w)'],
  ['\\A', '^'],
  ['\\z', '$'],
  ['\\Z', '$'],
  ['\\h', '[ \\t]'],
  ['\\K', ''],
])

/** A search's pattern as JavaScript's regular expressions write it. */
export function toRegExpSource(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return pattern.replace(/\W/g, '\\$&')
  return pattern.replace(TOKEN, (token) => {
    if (token.startsWith('[')) return toBrackets(token, syntax)
    if (syntax !== 'basic' || !OPERATOR.test(token)) return ESCAPES.get(token) ?? token
    return token.startsWith('\\') ? token.slice(1) : `\\${token}`
  })
}

/** Between POSIX's brackets a backslash is plain text, and so is a `]` that comes first. */
function toBrackets(written: string, syntax: Syntax): string {
  const escaped = syntax === 'perl' ? written : written.replaceAll('\\', '\\\\')
  return expandClasses(escaped.replace(/^(\[\^?)\]/, '$1\\]'))
}
