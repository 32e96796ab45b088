// The arguments in a rule's command, which a call may spell or order in another way.
import { words } from '../../core/text.ts'
import { isOption, matchesPhrase } from '../guard/rules/phrases.ts'

const SHORT_OPTIONS = /^-[a-zA-Z]{2,4}$/

/** Spellings of one option, in the commands that rules are most often about. */
const SYNONYMS = Object.entries({
  git: '--force|-f',
  'git branch': '--delete|-d',
  'git commit': '--no-verify|-n --all|-a',
  'git add': '--all|-A',
  'git push': '--delete|-d',
  helm: '--namespace|-n',
  kubectl: '--namespace|-n --all-namespaces|-A --filename|-f',
  npm: '--global|-g',
  rm: '--recursive|-r|-R --force|-f',
})

export function argumentsPattern(
  program: string,
  written: readonly string[],
): (args: readonly string[]) => boolean {
  const synonyms = SYNONYMS.flatMap(([command, options]) =>
    command === program || command === `${program} ${written[0]}` ? words(options) : [],
  )
  const phrase = written
    .flatMap(splitShortOptions)
    .map((word) => synonyms.find((each) => each.split('|').includes(word)) ?? word)

  // A word after an option may be an operand, or else that option's value, which can stand anywhere.
  const isValue = (word: string, at: number): boolean =>
    !isOption(word) && isOption(phrase[at - 1] ?? '')
  const withoutValues = phrase.filter((word, at) => !isValue(word, at))
  const pairs = phrase.flatMap((word, at) =>
    isValue(word, at) ? [phrase.slice(at - 1, at + 1)] : [],
  )

  return (args) => {
    if (matchesPhrase(args, phrase)) return true
    if (pairs.length === 0) return false
    const split = args.flatMap(splitValue)
    return pairs.every((pair) => hasPair(split, pair)) && matchesPhrase(split, withoutValues)
  }
}

function hasPair(args: readonly string[], pair: string[]): boolean {
  return args.some((arg, at) => isOption(arg) && matchesPhrase(args.slice(at, at + 2), pair))
}

/** So that `-rf` also finds `-fr` and `-r -f`. */
function splitShortOptions(word: string): string[] {
  return SHORT_OPTIONS.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word]
}

/** Reads `--namespace=prod` as `--namespace prod`. */
function splitValue(word: string): string[] {
  return /^(-[\w-]+)=(.+)$/s.exec(word)?.slice(1) ?? [word]
}
