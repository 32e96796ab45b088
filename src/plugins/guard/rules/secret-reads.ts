import { basename, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type Operand, parseOptions } from '../../../shell/options.ts'
import type { GuardContext } from '../rule.ts'
import { earlierThan, findReadCommand } from '../state/earlier-commands.ts'
import { parseFind } from '../state/find.ts'
import { inlineScript, literalsIn, namedPaths } from './named-paths.ts'
import { entryOf, matchesPhrase } from './phrases.ts'
import {
  isFolder,
  isNamedAsSecret,
  isSecretFile,
  leadsToSecret,
  secretFilesUnder,
  smallText,
} from './secret-files.ts'
import { isHarmlessLine, seeksSecrets } from './secret-names.ts'
import { filtersBeforeOutput, PRINTERS } from './secret-output.ts'
import { linesFound, type Search, searchOf } from './secret-search.ts'

const SCRIPT_FIRST = ['awk', 'gawk', 'sed', 'jq', 'yq']
const READS_FILE = /\b(?:open|read\w*|file_get_contents|dotenv_values|file)\b/i
const PRINTS = /\b(?:console\.\w+|print\w*|puts|pp?|echo|var_dump|stdout)\b/
const WRITES_FILE = /\b(?:write_text|writeFile\w*|appendFile\w*|file_put_contents)\b|['"][wa]['"]/

/** The secret files whose contents this command would put before the agent. */
export function secretFilesShown(command: Command, context: GuardContext): string[] {
  const search = searchOf(command)
  if (search?.isQuiet) return []
  const named = secretFilesNamed(command, context, search)
  const reached = [
    ...secretFilesSearched(command, context, search),
    ...secretFilesFed(command, context, search),
  ]
  if (named.length + reached.length === 0) return []
  const searches = filtersBeforeOutput(command, context)
  if (!searches) return []
  const isSought = searches.some(({ patterns, isWide }) => !isWide && patterns.some(seeksSecrets))
  return [
    ...named.filter((path) => isSought || showsSecretLine(path, searches)),
    ...reached.filter((path) => showsSecretLine(path, searches)),
  ]
}

function showsSecretLine(path: string, searches: readonly Search[]): boolean {
  if (searches.length === 0) return true
  let text = smallText(path)
  if (text === undefined) return searches.every(({ isWide }) => isWide)
  for (const search of searches) text = linesFound(search, text).join('\n')
  return !text.split('\n').every(isHarmlessLine)
}

function secretFilesNamed(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): string[] {
  if (command.program === 'git')
    return shownByGit(command).filter((path) => isNamedAsSecret(path, context))
  const script = inlineScript(command)
  if (script) return readByScript(script, command).filter((path) => isSecretFile(path, context))
  const operands = search?.files ?? (echoesInput(command, context) ? [] : filesPrinted(command))
  if (!operands) return []
  const isSecret = command.isRemote ? isNamedAsSecret : leadsToSecret
  return [...namedPaths(command, operands), ...command.reads].filter(
    (path) => isSecret(path, context) || isFetchedEarlier(path, command, context),
  )
}

/** The shell's own ways to print a file: `$(< file)`, and a loop of `read` and `echo`. */
function echoesInput(command: Command, context: GuardContext): boolean {
  if (command.program === '') return command.output === 'captured'
  return (
    ['echo', 'printf'].includes(command.program) && findReadCommand(command, context) !== undefined
  )
}

/** A file that is not there yet, as in `cp ../app/.env .env && cat .env`. */
function isFetchedEarlier(path: string, command: Command, context: GuardContext): boolean {
  if (!isNamedAsSecret(path, context)) return false
  return earlierThan(command, context).some(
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
  )
    return []
  return args
    .slice(1)
    .filter((arg) => !/^(?:-|:[!^(])/.test(arg))
    .map((arg) => arg.slice(arg.indexOf(':') + 1))
}

function readByScript(script: string, { cwd, args }: Command): string[] {
  const isPrinted = PRINTS.test(script) || args.includes('--print') || args.includes('-p')
  if (!isPrinted || !READS_FILE.test(script) || WRITES_FILE.test(script)) return []
  if (/\.keys\(|\blen\(|\.length\b|split\(['"]=['"][^)]*\)\[0\]/.test(script)) return []
  const reads =
    script.match(
      /\b(?:open|read\w*|Path|file_get_contents|dotenv_values|file)\s*\([^)]{1,300}/gi,
    ) ?? []
  return reads
    .flatMap(literalsIn)
    .map((path) => (cwd && !path.startsWith('~') ? resolve(cwd, path) : path))
}

function secretFilesSearched(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): string[] {
  if (!search?.isRecursive || command.isRemote) return []
  const tops = search.files.length > 0 ? namedPaths(command, search.files) : [command.cwd ?? '']
  return tops.filter(isFolder).flatMap((top) => secretFilesUnder(top, context, search.admits))
}

/** The secret files that `find` passes on, by `-exec` or through `xargs`. */
function secretFilesFed(
  command: Command,
  context: GuardContext,
  search: Search | undefined,
): string[] {
  const isFed = command.via.some((wrapper) => /^(?:find|xargs)\b/.test(wrapper))
  if (!isFed || command.isRemote || !(search || filesPrinted(command))) return []
  const finder = earlierThan(command, context).findLast(({ program }) => program === 'find')
  if (!finder) return []
  const { roots, reaches } = parseFind(finder.args.slice(0, endOfTests(finder.args)))
  return roots.flatMap((root) =>
    namedPaths(finder, [root])
      .filter(isFolder)
      .flatMap((top) =>
        secretFilesUnder(top, context, () => true).filter((path) => reaches(path, top, root.value)),
      ),
  )
}

function endOfTests(args: readonly string[]): number {
  const at = args.findIndex((arg) => arg.startsWith('-exec'))
  return at < 0 ? args.length : at
}
