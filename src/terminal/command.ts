import { Command } from 'commander'
import { UserError } from '../core/errors.ts'
import { didYouMean } from '../core/suggest.ts'
import { type Place, placeOf } from '../system/project.ts'

/** A command whose help ends in examples. */
export function command(usage: string, summary: string, ...examples: string[]): Command {
  const [name, ...operands] = usage.split(' ')
  const made = new Command(name).description(summary)
  if (operands.length > 0) made.arguments(operands.join(' '))
  const lines = examples.map((example) => `  $ belay ${example}`)
  return made.addHelpText('after', ['', 'Examples:', ...lines].join('\n'))
}

/** Commander takes a mistyped subcommand for a stray argument, where the parent has an action too. */
export function suggesting(parent: Command): Command {
  const names = parent.commands.map((each) => each.name())
  if (names.length === 0) return parent
  return parent.allowExcessArguments().hook('preAction', (_, acting) => {
    const [word] = acting === parent ? parent.args : []
    if (word === undefined) return
    const known = `It has: ${names.join(', ')}.${didYouMean(word, names)}`
    // The word is not repeated, since it may be a URL with a password.
    throw new UserError(`\`belay ${parent.name()}\` has no such command. ${known}`)
  })
}

/** For an option that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function currentPlace(): Place & { cwd: string } {
  try {
    const cwd = process.cwd()
    return { cwd, ...placeOf(cwd) }
  } catch {
    throw new UserError('The current folder has been deleted. Change to one that exists.')
  }
}
