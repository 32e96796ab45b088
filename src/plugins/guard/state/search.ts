import { runInNewContext } from 'node:vm'
import type { Command } from '../../../core/command.ts'
import { type Operand, type Options, parseOptions } from '../../../shell/options.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import { Unchecked } from '../loss.ts'
import { type Syntax, toRegExpSource } from './search-pattern.ts'

export const SEARCHERS = ['grep', 'egrep', 'fgrep', 'zgrep', 'rg', 'ag', 'ack']

const LONGEST_MATCH_MS = 200
const CONTEXT = '-A -B -C --after-context --before-context --context'
const VALUED = `${CONTEXT} -e --regexp -f --file -m --max-count --include --exclude --exclude-dir`
const RG_VALUED =
  '-g --glob --iglob -t --type -T --type-not -r --replace -M -j -d --max-depth --color'
const RUN_OF_ANYTHING = /(?:\[\^[^[\]]*\]|\\[SD]|(?:print|graph):\]\])\\?[*+{]/

/** A call of `grep`, `git grep`, `rg` or a similar program. */
export interface Search {
  /** None if it may print any line, as when its patterns are in a file. */
  patterns: string[]
  /** Part of a pattern is known only at run time. */
  hasUnknownPattern: boolean
  syntax: Syntax
  ignoresCase: boolean
  isInverted: boolean
  hasContext: boolean
  files: Operand[]
  options: Options
  /** It prints only names, counts or nothing. */
  isQuiet: boolean
  /** It prints lines besides those that match. */
  isWide: boolean
  /** It goes through folders, and reads the files there that git ignores. */
  walksIgnored: boolean
  admits(name: string, isFolder: boolean): boolean
}

export function searchOf(command: Command): Search | undefined {
  const { args, unknown } = command
  const isGit = command.program === 'git' && args[0] === 'grep'
  const program = isGit ? 'grep' : command.program
  if (!SEARCHERS.includes(program)) return undefined
  const isGrep = program.endsWith('grep')
  const options = parseOptions(args, (isGrep ? VALUED : `${VALUED} ${RG_VALUED}`).split(' '))
  const given = (...names: string[]): string[] => options.values(...names).map(({ value }) => value)
  const files = options.operands.slice(isGit ? 1 : 0)
  const explicit = options.values('-e', '--regexp')
  const hasPatternFile = options.has('-f', '--file')
  const written = explicit.length > 0 || hasPatternFile ? explicit : files.splice(0, 1)
  const isOpen = hasPatternFile || options.has('--passthru', '--passthrough')
  const patterns = isOpen ? [] : written.flatMap(({ value }) => value.split('\n'))
  const isInverted = options.has('-v', '--invert-match')
  const hasContext = options.has(...CONTEXT.split(' ')) || args.some((arg) => /^-\d+$/.test(arg))
  const isSmartCase = program === 'ag' || options.has('-S', '--smart-case')

  const globs = given('-g', '--glob', '--iglob').map((glob) =>
    glob.replace(/\*\*\/|\/\*\*$|\/$/g, ''),
  )
  const only = [...given('--include'), ...globs.filter((glob) => !glob.startsWith('!'))]
  const except = [
    ...given('--exclude', '--exclude-dir'),
    ...globs.flatMap((glob) => glob.match(/^!(.+)/)?.[1] ?? []),
  ]
  const included = only.map(wildcard)
  const excluded = except.map(wildcard)
  // The others leave out what git ignores, which is where secret files are.
  const seesIgnored = isGit
    ? gitSeesIgnored(options)
    : isGrep || only.length > 0 || options.has('-u', '--no-ignore', '--no-ignore-vcs')
  const seesHidden = isGrep || only.length > 0 || options.has('--hidden', '-.', '-uu', '-uuu')
  const isRecursive = !isGrep || isGit || options.has('-r', '-R', '--recursive')

  return {
    patterns,
    hasUnknownPattern: written.some(({ position }) => unknown.includes(position)),
    syntax: syntaxOf(program, options),
    ignoresCase:
      options.has('-i', '--ignore-case') || (isSmartCase && !/(?<!\\)[A-Z]/.test(patterns.join())),
    isInverted,
    hasContext,
    files,
    options,
    isQuiet:
      options.has('-q', '-c', '-l', '--quiet', '--silent', '--count', '--files', '--name-only') ||
      options.has('--files-with-matches', '--files-without-match', ...(isGrep ? ['-L'] : [])) ||
      (options.has('-o', '--only-matching') && !isOpen && patterns.every(matchesOnlyNames)),
    isWide: isInverted || hasContext || isOpen,
    walksIgnored: isRecursive && seesIgnored && !options.has('-t', '--type'),
    admits(name, isFolder) {
      if (excluded.some((fits) => fits(name)) || (!seesHidden && name.startsWith('.'))) return false
      return isFolder || included.length === 0 || included.some((fits) => fits(name))
    },
  }
}

function gitSeesIgnored(options: Options): boolean {
  return options.has('--no-index', '--no-exclude-standard') && !options.has('--exclude-standard')
}

/** The lines that the search would print. That is all of them if its pattern cannot be tried. */
export function linesFound(search: Search, text: string): string[] {
  const { patterns, isInverted, hasContext } = search
  const lines = text.split(/\r?\n/)
  if (patterns.length === 0) return lines
  function find(): string[] {
    const pattern = regExpOf(search)
    return lines.filter((line) => pattern.test(line) !== isInverted)
  }
  try {
    // The pattern comes from the agent and may backtrack forever, hence the time limit.
    const found: string[] = runInNewContext('find()', { find }, { timeout: LONGEST_MATCH_MS })
    return hasContext && found.length > 0 ? lines : found
  } catch (error) {
    if (error instanceof SyntaxError) return lines
    throw new Unchecked('its search pattern takes too long to try on the files')
  }
}

export function regExpOf({ patterns, syntax, options, ignoresCase }: Search): RegExp {
  let source = patterns.map((pattern) => toRegExpSource(pattern, syntax)).join('|')
  if (options.has('-x', '--line-regexp')) source = `^(?:${source})$`
  else if (options.has('-w', '--word-regexp')) source = `(?<!\\w)(?:${source})(?!\\w)`
  return new RegExp(source, ignoresCase ? 'i' : '')
}

function syntaxOf(program: string, options: Options): Syntax {
  if (program === 'fgrep' || options.has('-F', '--fixed-strings')) return 'fixed'
  if (!program.endsWith('grep') || options.has('-P', '--perl-regexp')) return 'perl'
  return program === 'egrep' || options.has('-E', '--extended-regexp') ? 'extended' : 'basic'
}

/** Whether what the pattern matches must end at a variable's `=`. */
function matchesOnlyNames(pattern: string): boolean {
  const simple = pattern.replace(/\[\^[#\s]*=[#\s]*\]/g, 'x')
  return /^\^[^.=]*=?$|^[\w|]+=?$/.test(simple) && !RUN_OF_ANYTHING.test(simple)
}
