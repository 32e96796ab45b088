const TOKEN = /\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]])*\]|./gs
const CLASSES: Record<string, string> = {
  '[:alnum:]': 'a-zA-Z0-9',
  '[:alpha:]': 'a-zA-Z',
  '[:blank:]': ' \t',
  '[:digit:]': '0-9',
  '[:graph:]': '!-~',
  '[:lower:]': 'a-z',
  '[:print:]': ' -~',
  '[:punct:]': '!-/:-@[-`{-~',
  '[:space:]': ' \t\n',
  '[:upper:]': 'A-Z',
  '[:xdigit:]': '0-9a-fA-F',
}

/** Matches a whole text by `*`, `?` and `[…]`. As in `find -path` and git, `*` matches `/` too. */
export function wildcard(pattern: string): (text: string) => boolean {
  // No bracket is closed past this point, and looking for its end each time would be quadratic.
  const end = pattern.lastIndexOf(']') + 1
  const tokens = [...(pattern.slice(0, end).match(TOKEN) ?? []), ...pattern.slice(end).split('')]
  return (text) => fits(text, tokens)
}

/** The same, but `?` and `[` stand for themselves, as they do in a path such as `app/[id]/*`. */
export function starWildcard(pattern: string): (text: string) => boolean {
  return wildcard(pattern.replace(/[?[]/g, '[$&]'))
}

/** Writes `[:digit:]` as `0-9`. */
export function expandClasses(text: string): string {
  return text.replace(/\[:[a-z]+:\]/g, (name) => CLASSES[name] ?? '')
}

/** Backtracks only to the latest star. A regular expression would take exponential time. */
function fits(name: string, tokens: string[]): boolean {
  let next = 0
  let star: { next: number; index: number } | undefined
  for (let index = 0; index < name.length; ) {
    const token = tokens[next++]
    if (token === '*') {
      star = { next, index }
    } else if (token !== undefined && accepts(token, name.charAt(index))) {
      index++
    } else if (star) {
      next = star.next
      index = ++star.index
    } else {
      return false
    }
  }
  return tokens.slice(next).every((token) => token === '*')
}

function accepts(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character
  const isNegated = /^\[[!^]/.test(token)
  const members = expandClasses(token.slice(isNegated ? 2 : 1, -1))
  const isMember = [...members.matchAll(/(.)(?:-(.))?/gs)].some(
    ([, low = '', high = low]) => low <= character && character <= high,
  )
  return isMember !== isNegated
}
