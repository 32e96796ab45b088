import { runInNewContext } from 'node:vm'
import type { Command } from '../../../core/command.ts'
import { type Operand, type Options, parseOptions } from '../../../shell/options.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import { Unchecked } from '../loss.ts'

export const SEARCHERS = ['grep', 'egrep', 'fgrep', 'zgrep', 'rg', 'ag', 'ack']

const LONGEST_MATCH_MS = 200
const VALUED = '-e --regexp -f --file -m --max-count -A -B -C --include --exclude --exclude-dir'
const RG_VALUED =
  '-g --glob --iglob -t --type -T --type-not -r --replace -M -j -d --max-depth --color'

/** A call of `grep`, `rg` or a similar program. */
export interface Search {
  patterns: string[]
  files: Operand[]
  options: Options
  /** It prints only names, counts or nothing. */
  isQuiet: boolean
  /** It prints lines besides those that match. */
  isWide: boolean
  isRecursive: boolean
  admits(name: string, isFolder: boolean): boolean
}

export function searchOf({ program, args }: Command): Search | undefined {
  if (!SEARCHERS.includes(program)) return undefined
  const isGrep = program.endsWith('grep')
  const options = parseOptions(args, (isGrep ? VALUED : `${VALUED} ${RG_VALUED}`).split(' '))
  const given = (...names: string[]): string[] => options.values(...names).map(({ value }) => value)
  const files = [...options.operands]
  const explicit = given('-e', '--regexp')
  const patterns = explicit.length > 0 ? explicit : [files.shift()?.value ?? '']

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
  const seesIgnored =
    isGrep || only.length > 0 || options.has('-u', '--no-ignore', '--no-ignore-vcs')
  const seesHidden = isGrep || only.length > 0 || options.has('--hidden', '-.', '-uu', '-uuu')

  return {
    patterns,
    files,
    options,
    isQuiet:
      options.has('-q', '-c', '-l', '--quiet', '--silent', '--count', '--files') ||
      options.has('--files-with-matches', '--files-without-match', ...(isGrep ? ['-L'] : [])) ||
      (options.has('-o', '--only-matching') && patterns.every(matchesOnlyNames)),
    isWide: options.has('-v', '--invert-match', '-A', '-B', '-C', '--context', '-f'),
    isRecursive: isGrep
      ? options.has('-r', '-R', '--recursive')
      : seesIgnored && !options.has('-t', '--type'),
    admits(name, isFolder) {
      if (excluded.some((fits) => fits(name)) || (!seesHidden && name.startsWith('.'))) return false
      return isFolder || included.length === 0 || included.some((fits) => fits(name))
    },
  }
}

/** The lines that the search would print. A pattern that JavaScript cannot run is approximated. */
export function linesFound({ patterns, options, isWide }: Search, text: string): string[] {
  const lines = text.split(/\r?\n/)
  const isFixed = options.has('-F', '--fixed-strings')
  const sources = patterns.map((pattern) =>
    isFixed
      ? pattern.replace(/\W/g, '\\$&')
      : pattern.replaceAll('\\|', '|').replaceAll('[:space:]', '\\s'),
  )
  const source = sources.join('|')
  const isInverted = options.has('-v', '--invert-match')
  try {
    const whole = options.has('-w') ? `\\b(?:${source})\\b` : source
    const pattern = new RegExp(whole, options.has('-i', '--ignore-case') ? 'i' : '')
    const find = (): string[] => lines.filter((line) => pattern.test(line) !== isInverted)
    // The pattern comes from the agent and may backtrack forever, hence the time limit.
    const found: string[] = runInNewContext('find()', { find }, { timeout: LONGEST_MATCH_MS })
    return isWide && !isInverted && found.length > 0 ? lines : found
  } catch (error) {
    if (!(error instanceof SyntaxError)) {
      throw new Unchecked('its search pattern takes too long to try on the files')
    }
    if (isInverted || /\(\?/.test(source) || !source.includes('(')) return lines
    // In grep's basic regular expressions, a parenthesis is plain text.
    const choices = source.toLowerCase().split('|')
    return lines.filter((line) => choices.some((choice) => line.toLowerCase().includes(choice)))
  }
}

function matchesOnlyNames(pattern: string): boolean {
  return /^\^[^.=]*=?$|^[\w|]+=?$/.test(pattern.replace(/\[\^[#\s]*=[#\s]*\]/g, 'x'))
}
