import { Command } from 'commander'
import { UserError } from '../core/errors.ts'
import { type Place, placeOf } from '../system/project.ts'

/** A command whose help ends in examples. */
export function command(usage: string, summary: string, ...examples: string[]): Command {
  const [name, ...operands] = usage.split(' ')
  const made = new Command(name).description(summary)
  if (operands.length > 0) made.arguments(operands.join(' '))
  const lines = examples.map((example) => `  $ belay ${example}`)
  return made.addHelpText('after', ['', 'Examples:', ...lines].join('\n'))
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
