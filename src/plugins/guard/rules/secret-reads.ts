import { basename, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { type Operand, parseOptions } from '../../../shell/options.ts'
import type { Scene } from '../rule.ts'
import { readSearch } from '../state/find.ts'
import { earlierThan, readingFor } from '../state/line.ts'
import { inlineScript, literalsIn, namedPaths } from './named-paths.ts'
import { entryOf, says } from './phrases.ts'
import {
  isFolder,
  isNamedAsSecret,
  isSecretFile,
  leadsToSecret,
  secretFilesUnder,
  smallText,
} from './secret-files.ts'
import { isHarmlessLine, seeksSecrets } from './secret-names.ts'
import { PRINTERS, wayToScreen } from './secret-output.ts'
import { linesFound, type Search, searchOf } from './secret-search.ts'

const SCRIPT_FIRST = ['awk', 'gawk', 'sed', 'jq', 'yq']
const READS_FILE = /\b(?:open|read\w*|file_get_contents|dotenv_values|file)\b/i
const PRINTS = /\b(?:console\.\w+|print\w*|puts|pp?|echo|var_dump|stdout)\b/
const WRITES_FILE = /\b(?:write_text|writeFile\w*|appendFile\w*|file_put_contents)\b|['"][wa]['"]/

/** The secret files whose contents this command would put before the agent. */
export function secretFilesShown(command: Command, scene: Scene): string[] {
  const search = searchOf(command)
  if (search?.isQuiet) return []
  const named = secretFilesNamed(command, scene, search)
  const reached = [
    ...secretFilesSearched(command, scene, search),
    ...secretFilesFed(command, scene, search),
  ]
  if (named.length + reached.length === 0) return []
  const searches = wayToScreen(command, scene)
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

function secretFilesNamed(command: Command, scene: Scene, search: Search | undefined): string[] {
  if (command.program === 'git')
    return shownByGit(command).filter((path) => isNamedAsSecret(path, scene))
  const script = inlineScript(command)
  if (script) return readByScript(script, command).filter((path) => isSecretFile(path, scene))
  const operands = search?.files ?? (echoesInput(command, scene) ? [] : filesPrinted(command))
  if (!operands) return []
  const isSecret = command.isRemote ? isNamedAsSecret : leadsToSecret
  return [...namedPaths(command, operands), ...command.reads].filter(
    (path) => isSecret(path, scene) || isFetchedEarlier(path, command, scene),
  )
}

/** The shell's own ways to print a file: `$(< file)`, and a loop of `read` and `echo`. */
function echoesInput(command: Command, scene: Scene): boolean {
  if (command.program === '') return command.output === 'captured'
  return ['echo', 'printf'].includes(command.program) && readingFor(command, scene) !== undefined
}

/** A file that is not there yet, as in `cp ../app/.env .env && cat .env`. */
function isFetchedEarlier(path: string, command: Command, scene: Scene): boolean {
  if (!isNamedAsSecret(path, scene)) return false
  return earlierThan(command, scene).some(
    ({ args }) =>
      says(args, 'env pull') ||
      (args.at(-1) === basename(path) &&
        args.slice(0, -1).some((arg) => isNamedAsSecret(arg, scene))),
  )
}

/** Nothing for a program that does not print what it reads. */
function filesPrinted({ program, args }: Command): Operand[] | undefined {
  if (program === 'tee' || program === 'tr') return []
  if (program === 'openssl') {
    const isPrinted =
      says(args, 'rsa|ec|pkey|pkcs8|pkcs12|base64 !-pubout !-out') &&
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
    says(args, phrase),
  )
  if (!printsText || says(args, '--stat|--name-only|--name-status|--quiet|--numstat|-e|-s|-t'))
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

function secretFilesSearched(command: Command, scene: Scene, search: Search | undefined): string[] {
  if (!search?.isRecursive || command.isRemote) return []
  const tops = search.files.length > 0 ? namedPaths(command, search.files) : [command.cwd ?? '']
  return tops.filter(isFolder).flatMap((top) => secretFilesUnder(top, scene, search.admits))
}

/** Those that `find` hands over, by `-exec` or through `xargs`. */
function secretFilesFed(command: Command, scene: Scene, search: Search | undefined): string[] {
  const isFed = command.via.some((wrapper) => /^(?:find|xargs)\b/.test(wrapper))
  if (!isFed || command.isRemote || !(search || filesPrinted(command))) return []
  const finder = earlierThan(command, scene).findLast(({ program }) => program === 'find')
  if (!finder) return []
  const { roots, reaches } = readSearch(finder.args.slice(0, endOfTests(finder.args)))
  return roots.flatMap((root) =>
    namedPaths(finder, [root])
      .filter(isFolder)
      .flatMap((top) =>
        secretFilesUnder(top, scene, () => true).filter((path) => reaches(path, top, root.value)),
      ),
  )
}

function endOfTests(args: readonly string[]): number {
  const at = args.findIndex((arg) => arg.startsWith('-exec'))
  return at < 0 ? args.length : at
}
