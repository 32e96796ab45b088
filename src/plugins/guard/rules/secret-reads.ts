import { basename, isAbsolute } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { inlineScript } from '../../../shell/languages.ts'
import { type Operand, parseOptions } from '../../../shell/options.ts'
import { isWithin, pathFrom } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import { Unchecked } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { askGit } from '../state/ask-git.ts'
import { isFolder, mayBeFile } from '../state/disk.ts'
import {
  findFeeder,
  findReadCommand,
  type GitStep,
  gitStepsBefore,
  isEarlier,
} from '../state/earlier-commands.ts'
import { parseFind } from '../state/find.ts'
import { checkoutOfFolder } from '../state/places.ts'
import { linesFound, type Search, searchOf } from '../state/search.ts'
import { textPieces, textStart } from '../state/text.ts'
import { collect, select } from '../state/time-limit.ts'
import { literalsIn, namedPaths } from './named-paths.ts'
import { entryOf, matchesPhrase } from './phrases.ts'
import { isNamedAsSecret, isSecretFile, leadsToSecret, secretFilesUnder } from './secret-files.ts'
import { isHarmlessLine, seeksSecrets } from './secret-names.ts'
import { ECHOES, filtersBeforeOutput, PRINTERS } from './secret-output.ts'

const ELEVATORS = ['sudo', 'doas', 'su']
const SCRIPT_FIRST = ['awk', 'gawk', 'sed', 'jq', 'yq']
const READS_FILE = /\b(?:open|read\w*|file_get_contents|dotenv_values|file)\b/i
const PRINTS = /\b(?:console\.\w+|print\w*|puts|pp?|echo|var_dump|stdout)\b/
const WRITES_FILE = /\b(?:write_text|writeFile\w*|appendFile\w*|file_put_contents)\b|['"][wa]['"]/

/** The secret files whose contents this command would put before the agent. */
export async function secretFilesShown(command: Command, context: GuardContext): Promise<string[]> {
  const search = searchOf(command)
  if (search?.isQuiet) return []
  if (!search && !mayShowFiles(command, context)) return []
  const searches = filtersBeforeOutput(command, context)
  if (!searches) return []
  const named = await secretFilesNamed(command, context, search)
  const isSought = searches.some(maySeekSecrets)
  const others = [
    ...(isSought ? [] : named),
    ...(await secretFilesSearched(command, context, search)),
    ...(await secretFilesFed(command, context, search)),
  ]
  const shown = await collect(context, others, async (path) =>
    (await showsSecretLine(path, searches, context)) ? [path] : [],
  )
  return isSought ? [...named, ...shown] : shown
}

function maySeekSecrets({ patterns, isWide, hasUnknownPattern }: Search): boolean {
  return hasUnknownPattern || (!isWide && patterns.some(seeksSecrets))
}

function mayShowFiles(command: Command, context: GuardContext): boolean {
  if (command.program === 'git' || inlineScript(command)) return true
  return echoesInput(command, context) || filesPrinted(command) !== undefined
}

/** Whether it prints files or searches them, and so could print a secret one. */
export function printsFiles(command: Command): boolean {
  const search = searchOf(command)
  return search ? !search.isQuiet : (filesPrinted(command) ?? []).length > 0
}

async function showsSecretLine(
  path: string,
  searches: readonly Search[],
  context: GuardContext,
): Promise<boolean> {
  if (searches.length === 0) return true
  if (!textStart(path)) {
    // A file that is here but may not be read could hold any line.
    if (isAbsolute(path) && mayBeFile(path) && context.commands.some(isElevated)) {
      throw new Unchecked(`${path} could not be read`)
    }
    return searches.every(({ isWide }) => isWide)
  }
  for await (let text of textPieces(path, context)) {
    for (const search of searches) text = linesFound(search, text).join('\n')
    if (!text.split('\n').every(isHarmlessLine)) return true
  }
  return false
}

function isElevated({ via }: Command): boolean {
  return via.some((wrapper) => ELEVATORS.includes(wrapper))
}

async function secretFilesNamed(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): Promise<string[]> {
  if (command.program === 'git' && !search) {
    const named = shownByGit(command).filter((path) => isNamedAsSecret(path, context))
    return collect(context, named, async (path) =>
      (await isUnknownToGit(path, command, context)) ? [] : [path],
    )
  }
  const script = inlineScript(command)
  if (script) return readByScript(script, command).filter((path) => isSecretFile(path, context))
  const operands = search?.files ?? (echoesInput(command, context) ? [] : filesPrinted(command))
  if (!operands) return []
  const isSecret = command.isRemote ? isNamedAsSecret : leadsToSecret
  const paths = [...(await namedPaths(command, operands, context)), ...command.reads]
  return select(
    context,
    paths,
    (path) => isSecret(path, context) || isFetchedEarlier(path, command, context),
  )
}

/** The shell's own ways to print a file: `$(< file)`, and a loop of `read` and `echo`. */
function echoesInput(command: Command, context: GuardContext): boolean {
  if (command.program === '') return command.output === 'captured'
  return ECHOES.includes(command.program) && findReadCommand(command, context) !== undefined
}

/** A file that is not there yet, as in `cp ../app/.env .env && cat .env`. */
function isFetchedEarlier(path: string, command: Command, context: GuardContext): boolean {
  if (!isNamedAsSecret(path, context)) return false
  const earlier = context.commands.filter((each) => isEarlier(each, command, context))
  return earlier.some(
    ({ args }) =>
      matchesPhrase(args, 'env pull') ||
      (args.at(-1) === basename(path) &&
        args.slice(0, -1).some((arg) => isNamedAsSecret(arg, context))),
  )
}

/** Nothing for a program that does not print what it reads. */
function filesPrinted({ program, args }: Command): Operand[] | undefined {
  if (program === 'tee' || program === 'tr') return []
  if (program === 'openssl') {
    const isPrinted =
      matchesPhrase(args, 'rsa|ec|pkey|pkcs8|pkcs12|base64 !-pubout !-out') &&
      (args.includes('-text') || !args.includes('-noout'))
    return isPrinted ? parseOptions(args, ['-in']).values('-in') : undefined
  }
  const valued = entryOf(PRINTERS, program)
  if (valued === undefined) return undefined
  const options = parseOptions(args, valued.split(' '))
  const hasScript = SCRIPT_FIRST.includes(program) && !options.has('-e', '-f', '--expression')
  return options.operands.slice(hasScript ? 1 : 0)
}

function shownByGit({ args }: Command): string[] {
  const printsText = ['show|cat-file|diff|blame', 'log -p|--patch'].some((phrase) =>
    matchesPhrase(args, phrase),
  )
  if (
    !printsText ||
    matchesPhrase(args, '--stat|--name-only|--name-status|--quiet|--numstat|-e|-s|-t')
  ) {
    return []
  }
  return args
    .slice(1)
    .filter((arg) => !/^(?:-|:[!^(])/.test(arg))
    .map((arg) => arg.slice(arg.indexOf(':') + 1))
}

/** Git has nothing to show of a file that is in no commit and not staged. */
async function isUnknownToGit(
  path: string,
  command: Command,
  context: GuardContext,
): Promise<boolean> {
  const { args, cwd, isRemote } = command
  const top = cwd && !isRemote && checkoutOfFolder(context, cwd)
  if (!top || !args.includes(path) || args.includes('--no-index')) return false
  // Given a path outside the checkout, `git diff` compares files as `diff` does.
  const isInside = (word: string): boolean => isWithin(canonical(pathFrom(cwd, word)), top)
  const mayAddIt = ({ verb }: GitStep): boolean => ['add', 'fetch', 'pull', 'stash'].includes(verb)
  if (!args.every(isInside) || gitStepsBefore(command, context, top).some(mayAddIt)) return false
  const answers = await Promise.all([
    askGit(context, cwd, ['ls-files', '--', path]),
    askGit(context, cwd, ['rev-list', '--all', '--max-count=1', '--', path]),
  ])
  return answers.join('') === ''
}

function readByScript(script: string, { cwd, args }: Command): string[] {
  const isPrinted = PRINTS.test(script) || args.includes('--print') || args.includes('-p')
  if (!isPrinted || !READS_FILE.test(script) || WRITES_FILE.test(script)) return []
  if (/\.keys\(|\blen\(|\.length\b|split\(['"]=['"][^)]*\)\[0\]/.test(script)) return []
  const reads =
    script.match(
      /\b(?:open|read\w*|Path|file_get_contents|dotenv_values|file)\s*\([^)]{1,4096}/gi,
    ) ?? []
  return reads
    .flatMap(literalsIn)
    .map((path) => (cwd && !path.startsWith('~') ? pathFrom(cwd, path) : path))
}

async function secretFilesSearched(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): Promise<string[]> {
  if (!search?.walksIgnored || command.isRemote) return []
  const tops =
    search.files.length > 0 ? await namedPaths(command, search.files, context) : [command.cwd ?? '']
  const options = { admits: search.admits, skipsDenied: !isElevated(command) }
  return collect(context, tops, (top) =>
    isFolder(top) ? secretFilesUnder(top, context, options) : [],
  )
}

/** The secret files that `find` passes on, by `-exec` or through `xargs`. */
async function secretFilesFed(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): Promise<string[]> {
  const finder = findFeeder(command, context)
  if (!finder || command.isRemote || !(search || filesPrinted(command))) return []
  const { roots, reaches } = parseFind(finder.args.slice(0, endOfTests(finder.args)))
  const options = { admits: () => true, skipsDenied: !isElevated(finder) }
  return collect(context, roots, async (root) =>
    collect(context, await namedPaths(finder, [root], context), async (top) => {
      const files = isFolder(top) ? await secretFilesUnder(top, context, options) : []
      return files.filter((path) => reaches(path, top, root.value))
    }),
  )
}

function endOfTests(args: readonly string[]): number {
  const at = args.findIndex((arg) => arg.startsWith('-exec'))
  return at < 0 ? args.length : at
}
