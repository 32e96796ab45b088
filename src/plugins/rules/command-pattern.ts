import { basename } from 'node:path'
import type { Command } from '../../core/command.ts'
import { SHELLS } from '../../shell/interpreters.ts'
import { parseCommands } from '../../shell/tool.ts'
import { starWildcard } from '../../shell/wildcard.ts'
import { THIS_PLATFORM } from '../../system/path-rules.ts'
import { type Invocation, isOption } from '../guard/rules/phrases.ts'
import { argumentsPattern } from './option-pattern.ts'

/** Put after a text, it shows what the shell would make of a further word or command there. */
export const PROBE = 'belay-probe'

const RUNS_SCRIPT = /^(?:source|\.|node|bun|tsx|(?:python|ruby|perl|php)[\d.]*)$/

/** One command of a line, in each of the ways that a rule may name it. */
export interface Candidate {
  command: Command
  invocations: Invocation[]
}

export type CommandPattern = (candidate: Candidate) => boolean

/** The pattern is read as a command line is, so that both lose the same quotes and wrappers. */
export function commandPattern(written: string): CommandPattern {
  // Text pasted from a page may have no-break spaces, which a shell takes for part of a word.
  const text = written.replaceAll('\u00a0', ' ')
  const [parsed, ...others] = parseCommands(`${text} ${PROBE}`, '/', [], {}).filter(isOnLine)
  const words = parsed ? [parsed.program, ...parsed.args] : []
  if (!parsed || others.length > 0 || words.pop() !== PROBE || parsed.writes.length > 0) {
    throw new Error('its command must be one program with arguments, and no |, ;, && or >')
  }
  const isWrapper = words.length === 0
  if (isWrapper && text !== parsed.via.join(' ')) {
    throw new Error(`a wrapper's own arguments cannot be matched. Write "${parsed.via.join(' ')}"`)
  }
  const [program = '', ...args] = isWrapper ? text.split(' ') : words
  const wrappers = isWrapper ? [] : parsed.via
  const isProgram = starWildcard(THIS_PLATFORM.fold(program))
  const hasArguments = argumentsPattern(program, args)

  return ({ command, invocations }) =>
    invocations.some(
      (each) => isProgram(each.program) && (command.isApproximate || hasArguments(each.args)),
    ) && wrappers.every((wrapper) => command.via.includes(wrapper))
}

export function isOnLine({ parent }: Command): boolean {
  return parent === undefined
}

export function candidateOf(command: Command): Candidate {
  const wrappers = command.via.map((wrapper) => wrapper.split(' '))
  const lines = [[command.program, ...command.args], scriptRunBy(command), ...wrappers]
  const invocations = lines.flatMap(([program, ...args]) =>
    program ? { program: THIS_PLATFORM.fold(basename(program)), args } : [],
  )
  return { command, invocations }
}

/** The script and its arguments, as in `bash deploy.sh prod`. */
function scriptRunBy({ program, args }: Command): string[] {
  const start = args.findIndex((arg) => !isOption(arg))
  const runsScript = SHELLS.includes(program) || RUNS_SCRIPT.test(program)
  return runsScript && start >= 0 ? args.slice(start) : []
}
