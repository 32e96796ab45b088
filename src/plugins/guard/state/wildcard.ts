/** Past this many stars a pattern is taken to match: trying it could take very long. */
const MOST_STARS = 4
const TOKEN = /\[[!^]?[\w.-]+\]|\*+|./gs

/** As `find -path` and git match: a star crosses slashes and takes a leading dot. */
export function wildcard(pattern: string): RegExp {
  const tokens = pattern.match(TOKEN) ?? []
  if (tokens.filter((token) => token.startsWith('*')).length > MOST_STARS) return /^/
  return new RegExp(`^${tokens.map(translate).join('')}$`, 's')
}

function translate(token: string): string {
  if (token.startsWith('*')) return '.*'
  if (token === '?') return '.'
  if (token.length === 1) return token.replace(/[^\w/]/, '\\$&')
  const ordered = token.replace(/(.)-(.)/g, (range, low, high) => (low <= high ? range : low))
  return ordered.replace('[!', '[^')
}
