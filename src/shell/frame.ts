import type { Function as Definition, ParsedScript } from 'unbash'
import type { Command } from '../core/command.ts'
import type { Scope } from './scope.ts'
import type { Value } from './value.ts'
import type { Wrappers } from './wrappers.ts'

/** What commands write to, and what a later one may read. */
export interface Stream {
  kind: Command['output']
  /** The commands that wrote to it and have no reader yet. */
  writers: Command[]
  /** What each writer printed, or `undefined` where the line does not spell that out. */
  chunks: (Value | undefined)[]
}

/** What all parts of one line share. */
export interface Analysis {
  commands: Command[]
  wrappers: Wrappers
  functions: Map<string, Definition>
  /** Code that a bound has already forced a coarser reading of. */
  skimmed: Set<Definition | string>
  /** The work left for whatever repeats or grows, in characters. */
  budget: number
  /** Words hold code and code holds words. Going through these keeps the imports acyclic. */
  runCode(code: string, frame: Frame, parsed?: ParsedScript): void
  callFunction(definition: Definition, words: Value[], frame: Frame): void
}

/** The circumstances in which a piece of the line runs. */
export interface Frame
  extends Pick<Command, 'via' | 'isRemote' | 'reads' | 'writes' | 'truncates'> {
  analysis: Analysis
  scope: Scope
  stdin?: Stream
  stdout: Stream
  /** Text that is replaced at run time, such as the `{}` of `find -exec`. */
  placeholders: readonly string[]
  /** How many scripts and function calls enclose it. */
  depth: number
}

export const MAX_DEPTH = 32

export function stream(kind: Stream['kind'], ...chunks: Value[]): Stream {
  return { kind, writers: [], chunks }
}

export function subshell(frame: Frame): Frame {
  return { ...frame, scope: frame.scope.fork() }
}

/** Takes `cost` from the budget, if it is there. */
export function afford({ analysis }: Frame, cost: number): boolean {
  if (cost > analysis.budget) return false
  analysis.budget -= cost
  return true
}

/** Names the command at `position` as the reader of what has been written so far. */
export function connect(source: Stream, position: number): void {
  for (const writer of source.writers.splice(0)) writer.into = position
}
