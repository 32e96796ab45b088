import type { TomlError } from 'smol-toml'

/** What an editor does not show, and the parser reports only as an invalid key or value. */
const UNSEEN_CAUSES: [pattern: RegExp, cause: string][] = [
  [/\r(?!\n|$)/, 'its lines end in a bare CR, where TOML needs LF or CRLF'],
  [/^\s*```/, 'it has a Markdown fence (```), which is not TOML'],
  [/^[^"'#]*[\u00a0\u202f]/, 'it has a no-break space, where TOML needs a plain one'],
  [/^[^"'#]*[‘’“”]/, 'it has curly quotes, where TOML needs straight ones'],
]

/** Why a text did not parse. It quotes nothing, since the line may hold a password. */
export function causeOfTomlError(error: TomlError, text: string): string {
  const line = text.split('\n')[error.line - 1] ?? ''
  const [, unseen] = UNSEEN_CAUSES.find(([pattern]) => pattern.test(line)) ?? []
  const [summary = ''] = error.message.split('\n')
  return unseen ?? `not valid TOML (${summary.replace('Invalid TOML document: ', '')})`
}
