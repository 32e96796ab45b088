// A program that is not known may be a wrapper too, if a command stands among its arguments.
import { words } from '../core/text.ts'
import { textsOf, type Value } from './value.ts'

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
    claude codex gemini copilot opencode pi qwen kilo cline`),
)

const CODE_OPTION = /^(?:-c|--(?:command|cmd|run|exec))$/
/** A wrapper has few arguments of its own. */
const MOST_OWN_WORDS = 12

/** The command among a program's arguments, as words or as code, if there seems to be one. */
export function guessWrapped(program: string, args: Value[]): Value[] | Value | undefined {
  if (NOT_WRAPPERS.has(program)) return undefined
  const own = args.slice(0, MOST_OWN_WORDS)
  const before = (index: number): string => own[index - 1]?.text ?? ''
  const code = own.find(
    ({ text }, index) => CODE_OPTION.test(before(index)) && isCommand(text.split(' ', 4)),
  )
  if (code) return code
  const texts = textsOf(args.slice(0, MOST_OWN_WORDS + 4))
  const start = own.findIndex(
    ({ text }, index) => (text === 'rm' && before(index) === '--') || isCommand(texts.slice(index)),
  )
  return start < 0 ? undefined : args.slice(start)
}

function isCommand([name = '', ...args]: string[]): boolean {
  if (name === 'rm') return args.some((arg) => /^-[rRf]+$/.test(arg))
  return PROGRAMS.has(name) && args.length > 0
}
