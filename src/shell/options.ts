/** The options that take a value, with their dashes: `['-m', '--message']`. */
export type OptionSpec = readonly string[]

/** A word, and its position in the arguments, which `Command.globs` and `unknown` refer to. */
export interface Operand {
  value: string
  position: number
}

export interface Options {
  /** Whether any is given. Names carry their dashes: `has('-f', '--force')` holds for `-rf`. */
  has(...names: string[]): boolean
  /** The value of the last of these that is given. */
  value(...names: string[]): string | undefined
  /** The values of all of these that are given, in order. */
  values(...names: string[]): Operand[]
  operands: Operand[]
  /** The position of `--`, after which every word is an operand. */
  separator?: number
}

interface Option {
  name: string
  argument?: Operand
}

/** Reads arguments as getopt does. With `stopAtOperand`, the first operand ends the options. */
export function parseOptions(
  args: readonly string[],
  spec: OptionSpec = [],
  { stopAtOperand = false } = {},
): Options {
  const given: Option[] = []
  const operands: Operand[] = []
  let separator: number | undefined
  let awaiting: Option | undefined

  for (const [position, value] of args.entries()) {
    const hasEnded = separator !== undefined || (stopAtOperand && operands.length > 0)
    if (awaiting) {
      awaiting.argument = { value, position }
      awaiting = undefined
    } else if (hasEnded || value === '-' || !value.startsWith('-')) {
      operands.push({ value, position })
    } else if (value === '--') {
      separator = position
    } else {
      for (const option of optionsIn(value, position, spec)) {
        given.push(option)
        if (!option.argument && spec.includes(option.name)) awaiting = option
      }
    }
  }

  const values = (...names: string[]): Operand[] =>
    given.filter(({ name }) => names.includes(name)).flatMap(({ argument }) => argument ?? [])
  return {
    has: (...names) => given.some(({ name }) => names.includes(name)),
    value: (...names) => values(...names).at(-1)?.value,
    values,
    operands,
    separator,
  }
}

function optionsIn(word: string, position: number, spec: OptionSpec): Option[] {
  // In `cut -d=`, the sign is the value.
  const equals = /^-\w=$/.test(word) ? -1 : word.indexOf('=')
  const whole: Option =
    equals < 0
      ? { name: word }
      : { name: word.slice(0, equals), argument: { value: word.slice(equals + 1), position } }
  if (word.startsWith('--') || spec.includes(whole.name)) return [whole]

  // The whole word counts beside its letters, for long options with one dash: `-auto-approve`.
  const options = [whole]
  for (let index = 1; index < word.length && word[index] !== '='; index++) {
    const name = `-${word[index]}`
    if (spec.includes(name) && index + 1 < word.length) {
      options.push({ name, argument: { value: word.slice(index + 1), position } })
      break
    }
    options.push({ name })
  }
  return options
}
