import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import type { GuardContext } from '../rule.ts'
import { findReadCommand, runsOf } from '../state/earlier-commands.ts'
import { SEARCHERS, type Search, searchOf } from '../state/search.ts'
import { entryOf } from './phrases.ts'

/** Programs that print what they read, in some form, with their options that take a value. */
export const PRINTERS: Readonly<Record<string, string>> = {
  awk: '-F -v -f',
  base32: '-w',
  base64: '-w -o',
  bat: '-l -r',
  batcat: '-l -r',
  cat: '',
  column: '-s',
  comm: '',
  cut: '-d -f -c -b --delimiter --fields',
  diff: '-x',
  fold: '-w',
  gawk: '-F -v -f',
  head: '-n -c',
  hexdump: '-n',
  jq: '--indent',
  less: '',
  more: '',
  nl: '-b',
  od: '-t',
  paste: '-d',
  rev: '',
  sdiff: '',
  sed: '-e -f --expression',
  sort: '-k -t -o',
  strings: '-n',
  tac: '',
  tail: '-n -c',
  uniq: '',
  xxd: '-l',
  yq: '',
  zcat: '',
}

const RELAYS = ['tee', 'tr', 'xargs', 'envsubst', ...SEARCHERS]
export const ECHOES = ['echo', 'printf']
const SCREEN = /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/
const CUTS_VALUE = /s(.)[^/|#]{0,60}[=:][^/|#]{0,6}\.[*+]\$?\1(?!.*&)(?!.*\\2)/

/** The searches that filter the output before the agent sees it. Undefined if it never does. */
export function filtersBeforeOutput(start: Command, context: GuardContext): Search[] | undefined {
  const searches: Search[] = []
  let command = start
  while (!hidesValues(command, searches.length > 0)) {
    const search = searchOf(command)
    if (search?.isQuiet) return undefined
    if (search) searches.push(search)
    if (command.output === 'terminal' || command.writes.some((path) => SCREEN.test(path))) {
      return searches
    }
    const next = command.into === undefined ? undefined : context.commands[command.into]
    const shower = next && (showsOutputOf(command, next) ? next : echoOf(next, context))
    if (!shower) return undefined
    command = shower
  }
  return undefined
}

/** The command that prints what a `read` has taken. */
function echoOf(read: Command, context: GuardContext): Command | undefined {
  if (read.program !== 'read') return undefined
  return ECHOES.flatMap((program) => runsOf(program, context)).find(
    (each) => findReadCommand(each, context) === read,
  )
}

function showsOutputOf({ output }: Command, { program, via }: Command): boolean {
  if (ECHOES.includes(program)) return output === 'captured' || via.includes('xargs')
  if (output === 'captured') return program === 'diff' || program === 'cat'
  return output === 'pipe' && (RELAYS.includes(program) || Object.hasOwn(PRINTERS, program))
}

/** Whether the command keeps only the names, or writes to a file by an option of its own. */
function hidesValues({ program, args }: Command, isSearched: boolean): boolean {
  const options = parseOptions(args, entryOf(PRINTERS, program)?.split(' '))
  const script = options.operands[0]?.value ?? ''
  const splitsAtValue = (...names: string[]): boolean => /[=:]/.test(options.value(...names) ?? '')
  switch (program) {
    case 'cut':
      return splitsAtValue('-d', '--delimiter') && options.value('-f', '--fields') === '1'
    case 'awk':
    case 'gawk':
      return (
        splitsAtValue('-F') &&
        /\bprintf?\b/.test(script) &&
        !/\$(?!1\b)\w|print\s*[;}]/.test(script.replace(/length\([^)]*\)/g, ''))
      )
    case 'sed':
      return options.has('-i', '--in-place') || args.some((arg) => cutsValues(arg, isSearched))
    case 'jq':
    case 'yq':
      return (
        options.has('-i') ||
        /(?:^|\|)\s*(?:keys\w*(?:\[\])?|length|type|empty|has\(.*\))\s*$|^\.(?:project_id|client_email|version|serial)$/.test(
          script,
        )
      )
    case 'diff':
      return options.has('-q', '--brief')
    case 'sort':
    case 'base64':
      return options.has('-o')
    default:
      return false
  }
}

/** A substitution that names a variable leaves the other lines whole, unless a search drops them. */
function cutsValues(script: string, isSearched: boolean): boolean {
  const pattern = CUTS_VALUE.exec(script)?.[0].replace(/\[.*?\]/g, '')
  return pattern !== undefined && (isSearched || !/[A-Z]{2}/.test(pattern))
}
