import type { Function as Definition, ParsedScript } from 'unbash'
import type { Command } from '../core/command.ts'
import { Scope } from './scope.ts'
import type { Value } from './value.ts'
import type { Wrappers } from './wrappers.ts'

/** What commands write to, and what a later one may read. */
export interface Stream {
  kind: Command['output']
  /** The commands that wrote to it and have no reader yet. */
  writers: Command[]
  /** What each writer printed, or `undefined` where that is known only at run time. */
  chunks: (Value | undefined)[]
}

/** What all parts of one line share. */
export interface Analysis {
  commands: Command[]
  wrappers: Wrappers
  functions: Map<string, Definition>
  /** Code that went over a limit and has been read roughly, with the scope that it left. */
  approximated: Map<Definition | string, Scope>
  /** What the line has written to each file since it emptied it. Text that is not known is absent. */
  written: Map<string, { appends: boolean; text?: string }[]>
  scriptsRead: number
  /** How many more characters loops, function calls and expansions may process. */
  budget: number
  /** From `walk.ts`. Expanding a word can run code, and importing these would be circular. */
  runCode(code: string, frame: Frame, parsed?: ParsedScript): void
  callFunction(definition: Definition, words: Value[], frame: Frame): void
}

/** The variables, streams and wrappers with which a part of the line runs. */
export interface Frame
  extends Pick<Command, 'via' | 'isRemote' | 'reads' | 'writes' | 'truncates'> {
  analysis: Analysis
  scope: Scope
  stdin?: Stream
  stdout: Stream
  /** Text that is replaced at run time, such as the `{}` of `find -exec`. */
  placeholders: readonly string[]
  /** The script files that enclose it, outermost first. */
  scripts: readonly string[]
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

/** Takes `cost` from the budget. False if too little is left. */
export function spendBudget({ analysis }: Frame, cost: number): boolean {
  if (cost > analysis.budget) return false
  analysis.budget -= cost
  return true
}

/** Reads code that is over a limit, once and with nothing known. What it changes becomes unknown. */
export function readRoughly(
  code: Definition | string,
  outer: Frame,
  read: (frame: Frame) => void,
): void {
  const { approximated } = outer.analysis
  let scope = approximated.get(code)
  if (!scope) {
    scope = new Scope(outer.scope.machine)
    scope.isApproximate = true
    approximated.set(code, scope)
    read({ ...outer, scope })
  }
  outer.scope.forgetChangesOf(scope)
}

/** Names the command at `position` as the reader of what has been written so far. */
export function connect(source: Stream, position: number): void {
  for (const writer of source.writers.splice(0)) writer.into = position
}
