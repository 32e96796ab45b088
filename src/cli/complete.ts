import type { Command } from 'commander'

export interface Candidate {
  word: string
  summary: string
}

/** What may stand in place of the last word. With none, the shell offers files. */
export function candidatesFor(program: Command, words: readonly string[]): Candidate[] {
  const typed = words.slice(0, -1)
  const last = words.at(-1) ?? ''
  const command = typed.reduce(subcommandOf, program)
  const offered = offeredBy(command, typed.at(-1), last)
  return offered.filter(({ word }) => word.startsWith(last))
}

function subcommandOf(command: Command, word: string): Command {
  return command.commands.find((each) => each.name() === word) ?? command
}

function offeredBy(command: Command, previous: string | undefined, last: string): Candidate[] {
  const help = command.createHelp()
  const options = help.visibleOptions(command)
  const awaiting = options.find(({ required, long }) => required && long === previous)
  if (awaiting) return plainWords(awaiting.argChoices)
  if (last.startsWith('-')) {
    return options.map(({ long = '', description }) => ({ word: long, summary: description }))
  }
  const subcommands = help
    .visibleCommands(command)
    .map((each) => ({ word: each.name(), summary: each.description() }))
  return [...subcommands, ...plainWords(command.registeredArguments[0]?.argChoices)]
}

function plainWords(words: readonly string[] = []): Candidate[] {
  return words.map((word) => ({ word, summary: '' }))
}
