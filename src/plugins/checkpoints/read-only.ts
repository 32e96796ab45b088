// Which calls plainly only read. Anything that is not known to is taken to write.
import type { Command } from '../../core/command.ts'
import type { Tool } from '../../core/events.ts'
import { MCP_SERVER } from '../../core/host.ts'
import { words } from '../../core/text.ts'

const READERS = new Set(
  words(`
    : [ [[ basename cat cd cmp column comm cut date df diff dirname du echo egrep exit export false
    fgrep file fold grep head hexdump hostname id jq join less ls lsof md5sum more nl nproc od paste
    pgrep popd printenv printf ps pushd pwd read readlink realpath rev seq set sha1sum sha256sum
    shasum sleep stat strings tac tail test tr true type uname unset uptime wc whereis which whoami`),
)

const GIT_READERS = new Set(
  words(`
    blame cat-file check-ignore cherry count-objects describe diff diff-tree for-each-ref grep log
    ls-files ls-remote ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status`),
)

const GIT_LISTING = /^(-[arv]+|--(all|list|remotes|show-current|verbose))$/
const SED_PRINTING = /^(-[nEre]+|((\d+|\$|\/[^/]*\/)(,(\+?\d+|\$|\/[^/]*\/))?[pq];? ?)+)$/

type Check = (args: readonly string[]) => boolean

const without = (writing: RegExp): Check => {
  return (args) => !args.some((arg) => writing.test(arg))
}

/** Programs that only read when their arguments say so. */
const SOMETIMES: Record<string, Check> = {
  awk: without(/system|getline|inplace|^-f|print.*[>|]/s),
  fd: without(/^-\w*[xX]|^--exec/),
  find: without(/^-(delete|exec|execdir|ok|okdir|fls|fprint.*)$/),
  gh: ([, verb = '']) => ['view', 'list', 'diff', 'checks', 'status'].includes(verb),
  git: gitOnlyReads,
  rg: without(/^--pre/),
  sed: sedOnlyPrints,
  sort: without(/^-\w*o|^--output/),
  tree: without(/^-o/),
  uniq: (args) => args.every((arg) => arg.startsWith('-')),
}

export function mayWrite(tool: Tool): boolean {
  if (tool.mcp) return tool.mcp.server !== MCP_SERVER
  if (tool.command !== undefined) return !tool.commands.every(onlyReads)
  return isFileTool(tool)
}

/** Such a tool changes only the files that it names. */
export function isFileTool({ kind }: Tool): boolean {
  return kind === 'edit' || kind === 'delete' || kind === 'move'
}

function onlyReads(command: Command): boolean {
  return command.writes.every(isDevice) && isReader(command)
}

/** Whether the program itself writes nothing, whatever is done with its output. */
export function isReader({ program, path, args, isApproximate }: Command): boolean {
  if (isApproximate || path !== undefined) return false
  return Object.hasOwn(SOMETIMES, program)
    ? Boolean(SOMETIMES[program]?.(args))
    : READERS.has(program)
}

export function isDevice(path: string): boolean {
  return /^\/(dev|proc|sys)(\/|$)/.test(path)
}

function gitOnlyReads([verb = '', ...args]: readonly string[]): boolean {
  if (verb === 'branch' || verb === 'remote') return args.every((arg) => GIT_LISTING.test(arg))
  if (verb === 'stash' || verb === 'worktree') return args[0] === 'list' || args[0] === 'show'
  return GIT_READERS.has(verb) && without(/^--output/)(args)
}

/** Its options and its script come first, and all that follows must be files. */
function sedOnlyPrints(args: readonly string[]): boolean {
  const script = args.findIndex((arg) => !arg.startsWith('-'))
  return args.every((arg, at) => (at > script && !arg.startsWith('-')) || SED_PRINTING.test(arg))
}
