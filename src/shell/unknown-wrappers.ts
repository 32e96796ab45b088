// A program that is not known may be a wrapper too, if a command stands among its arguments.
import { words } from '../core/text.ts'
import type { Value } from './value.ts'

/** Names that mean a program wherever they stand, unlike `rm` or `find`, which tools use as verbs. */
const PROGRAMS = new Set(
  words(`
    git gh sudo bash sh zsh pwsh powershell npx docker podman kubectl helm terraform tofu pulumi aws
    gcloud az psql mysql sqlite3 mongosh redis-cli dropdb prisma rails rsync rimraf shred python
    python3 node`),
)

/** Programs whose arguments are text, names or their own subcommands. */
const NOT_WRAPPERS = new Set(
  words(`
    : [ echo printf print say logger man info help tldr which type whereis whatis hash alias grep
    egrep fgrep rg ag ack sed awk jq cat head tail ls cd mkdir touch cp mv rm find test pgrep pkill
    killall git gh glab hg jj svn dvc docker podman kubectl helm aws gcloud gsutil az mc npm pnpm
    yarn bun pip pip3 cargo go brew apt apt-get dnf apk node python python3 ruby perl make belay
    claude codex gemini copilot opencode`),
)

const CODE_OPTION = /^(?:-c|--(?:command|cmd|run|exec))$/
/** A wrapper has few arguments of its own. */
const MOST_OWN_WORDS = 12

/** The command among a program's arguments, as words or as code, if there seems to be one. */
export function guessWrapped(program: string, args: Value[]): Value[] | Value | undefined {
  if (NOT_WRAPPERS.has(program)) return undefined
  for (const [index, arg] of args.slice(0, MOST_OWN_WORDS).entries()) {
    const before = args[index - 1]?.text ?? ''
    const next = args[index + 1]?.text
    if (CODE_OPTION.test(before) && startsCommand(arg.text.split(' ', 2))) return arg
    if (startsCommand([arg.text, next]) || (before === '--' && arg.text === 'rm'))
      return args.slice(index)
  }
  return undefined
}

function startsCommand([name = '', next]: (string | undefined)[]): boolean {
  if (next === undefined) return false
  return PROGRAMS.has(name) || (name === 'rm' && /^-[rRf]+$/.test(next))
}
