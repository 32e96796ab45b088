import { basename } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { clip, oneLine } from '../../../core/text.ts'
import { wildcard } from '../../../shell/wildcard.ts'
import type { Rule, RuleInfo } from '../rule.ts'

/**
 * For each program, patterns (phrases) for the arguments that a rule stops. In a phrase:
 * - plain words are the first operands, in order, with any options among them;
 * - `a|b` is either word, `*` is any text, `...` is any run of operands and `$` is their end;
 * - `--option` must be given, anywhere, and `-f` also counts inside `-af`;
 * - `!word` or `!--option` must not be given, so `!*` allows no operand.
 */
export type Phrases = Readonly<Record<string, readonly string[]>>

export type Invocation = Pick<Command, 'program' | 'args'>

/** Other names of a program in a table. */
const ALIASES: Readonly<Record<string, string>> = {
  'aws-cdk': 'cdk',
  'belay-hooks': 'belay',
  'belay.cjs': 'belay',
  'console.php': 'console',
  'django-admin': 'manage.py',
  'doctrine-migrations': 'console',
  'firebase-tools': 'firebase',
  'mariadb-admin': 'mysqladmin',
  'mikro-orm-esm': 'mikro-orm',
  'netlify-cli': 'netlify',
  'podman-compose': 'docker-compose',
  'sequelize-cli': 'sequelize',
  'typeorm-ts-node-commonjs': 'typeorm',
  'typeorm-ts-node-esm': 'typeorm',
  bun: 'npm',
  django: 'manage.py',
  doctrine: 'console',
  flyctl: 'fly',
  gradlew: 'gradle',
  k: 'kubectl',
  mvnw: 'mvn',
  nerdctl: 'docker',
  oc: 'kubectl',
  pnpm: 'npm',
  podman: 'docker',
  rake: 'rails',
  sls: 'serverless',
  terragrunt: 'terraform',
  tf: 'terraform',
  tofu: 'terraform',
  yarn: 'npm',
}

/** Programs whose first operand may be the tool that does the work, as in `php artisan`. */
const LAUNCHER = /^(?:(?:python|php|ruby)[\d.]*|py|node|bun|yarn|pnpm|sail|symfony|cargo|dotnet)$/
const DRY_RUN_OR_HELP =
  /^--?(?:help|dry-?run(?:=(?!none|false).*)?|pretend|preview(?:-only)?|what-if|dump-sql|generate-cli-skeleton)$/

export function entryOf<Value>(
  table: Readonly<Record<string, Value>>,
  key: string,
): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined
}

export function isOption(arg: string): boolean {
  return arg.length > 1 && arg.startsWith('-')
}

/** The command as a message names it. Option values are left out, as they may hold a password. */
export function describeCommand({ program, args }: Invocation): string {
  const words = args.filter(
    (arg, at) => !/[=@]/.test(arg) && !isOption(arg) && !mayBeValue(args, at),
  )
  return `\`${clip(oneLine([program, ...words].join(' ')), 80)}\``
}

/** Whether the table lists this call, and it is not a dry run or a call for help. */
export function isListed(table: Phrases, call: Invocation): boolean {
  const phrases = entryOf(table, entryOf(ALIASES, call.program) ?? call.program)
  if (phrases?.some((phrase) => matchesPhrase(call.args, phrase))) return !isDryRunOrHelp(call.args)
  const tool = launched(call)
  return tool !== undefined && isListed(table, tool)
}

export function hasProgram(table: Phrases, { program }: Invocation): boolean {
  return Object.hasOwn(table, entryOf(ALIASES, program) ?? program)
}

/** A rule that stops what the table lists. `effect` completes "the command would…". */
export function phraseRule(rule: RuleInfo & { effect: string; table: Phrases }): Rule {
  const { effect, table, ...info } = rule
  return {
    ...info,
    programs: 'all',
    command: (command) =>
      isListed(table, command) ? `${describeCommand(command)} would ${effect}` : undefined,
    watches: (command) => command.unknown.length > 0 && hasProgram(table, command),
  }
}

export function isDryRunOrHelp(args: readonly string[]): boolean {
  const last = args.at(-1)
  return (
    args[0] === 'help' ||
    last === 'help' ||
    last === '-h' ||
    args.some((arg) => DRY_RUN_OR_HELP.test(arg))
  )
}

export function matchesPhrase(args: readonly string[], phrase: string | string[]): boolean {
  const words = typeof phrase === 'string' ? phrase.split(' ') : phrase
  const isGiven = (word: string): boolean => args.some((arg) => fits(word, arg))
  const conditions = words.filter((word) => /^[!-]/.test(word))
  const operands = words.filter((word) => !conditions.includes(word))
  return (
    startsWith(args, operands) &&
    conditions.every((word) => (word.startsWith('!') ? !isGiven(word.slice(1)) : isGiven(word)))
  )
}

function launched({ program, args }: Invocation): Invocation | undefined {
  if (!LAUNCHER.test(program)) return undefined
  const at = args.findIndex((arg) => !isOption(arg) && arg !== 'run')
  const tool = basename(args[at] ?? '')
  return tool && !LAUNCHER.test(tool) ? { program: tool, args: args.slice(at + 1) } : undefined
}

/** No program's options are known here, so a word after one is tried as its value and as an operand. */
function startsWith(args: readonly string[], words: readonly string[]): boolean {
  let reached = new Set([0])
  for (const [at, arg] of args.entries()) {
    if (isOption(arg)) continue
    const next = new Set(mayBeValue(args, at) ? reached : [])
    for (const done of reached) {
      const isGap = words[done] === '...'
      if (isGap || done === words.length) next.add(done)
      const due = isGap ? done + 1 : done
      if (fits(words[due] ?? '$', arg)) next.add(due + 1)
    }
    reached = next
  }
  return reached.has(words.at(-1) === '$' ? words.length - 1 : words.length)
}

function mayBeValue(args: readonly string[], at: number): boolean {
  const before = args[at - 1] ?? ''
  return isOption(before) && !before.includes('=')
}

function fits(word: string, arg: string): boolean {
  return word.split('|').some((choice) => {
    if (/^-\w$/.test(choice)) return /^-[a-zA-Z]{1,4}$/.test(arg) && arg.includes(choice.slice(1))
    if (!isOption(choice)) return choice !== '$' && !isOption(arg) && wildcard(choice)(arg)
    return wildcard(choice)(arg) || (arg.startsWith(`${choice}=`) && !arg.endsWith('=false'))
  })
}
