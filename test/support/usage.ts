import type { Sandbox } from './sandbox.ts'

/** What a command's help says it takes. */
export interface Usage {
  path: string[]
  examples: string[]
  options: string[]
  commands: Map<string, Usage>
}

/** Reads the help of a command and of all those below it. */
export async function usageOf(box: Sandbox, path: string[] = []): Promise<Usage> {
  const { stdout } = await box.belay([...path, '--help'])
  const listed = stdout.replace(/^(Arguments|Examples):\n( .*\n)*/gm, '')
  const firstWords = [...listed.matchAll(/^ {2}(?:(-\w), )?([a-z-]+)/gm)]
  const words = firstWords.flatMap(([, short, word = '']) => (short ? [short, word] : [word]))
  const commands = new Map<string, Usage>()
  for (const name of words.filter((word) => !word.startsWith('-') && word !== 'help')) {
    commands.set(name, await usageOf(box, [...path, name]))
  }
  const examples = stdout.match(/(?<=^ {2}\$ )belay .*/gm) ?? []
  return { path, examples, options: words.filter((word) => word.startsWith('-')), commands }
}

export function withAllBelow(usage: Usage): Usage[] {
  return [usage, ...[...usage.commands.values()].flatMap(withAllBelow)]
}

/** The subcommands and options among these words that do not exist. `NAME` and `…` stand for any. */
export function unknownWords(usage: Usage, words: string[]): string[] {
  const [word, ...rest] = words
  if (word === undefined || word === '--') return []
  const below = usage.commands.get(word)
  if (below) return unknownWords(below, rest)
  if (usage.commands.size > 0 && /^[a-z]/.test(word)) return [word]
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words
  const options = own.flatMap((each) => each.match(/(?<=^\[?)--?[a-z][a-z-]*/) ?? [])
  return options.filter((option) => !usage.options.includes(option))
}
