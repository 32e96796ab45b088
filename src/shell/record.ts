import type { Command } from '../core/command.ts'
import { isBuiltin } from './builtins.ts'
import { connect, type Frame, spendBudget } from './frame.ts'
import { printed } from './printed.ts'
import { approximate, join, textsOf, type Value } from './value.ts'

/** Adds a command to the result, and joins it to the streams around it. */
export function record(program: string, words: Value[], frame: Frame): void {
  const { analysis, scope, stdin, stdout, via, isRemote, reads, writes, truncates } = frame
  const args = words.map((word) => markPlaceholder(word, frame))
  const command: Command = {
    program,
    args: textsOf(args),
    globs: positions(args, 'isGlob'),
    unknown: positions(args, 'isUnknown'),
    via,
    isRemote,
    env: scope.env,
    reads,
    writes,
    truncates,
    output: stdout.kind,
  }
  if (scope.cwd !== undefined) command.cwd = scope.cwd
  if (scope.succeeded !== undefined) command.after = scope.succeeded

  const usesStreams = !isBuiltin(program) || program === 'read'
  const input = usesStreams ? inputOf(frame) : undefined
  if (input) command.input = input.text
  if (scope.isApproximate || input?.isApproximate || args.some((arg) => arg.isApproximate))
    command.isApproximate = true
  if (stdin && usesStreams) connect(stdin, analysis.commands.length)
  if (stdout.kind === 'pipe' || stdout.kind === 'captured') {
    stdout.writers.push(command)
    if (usesStreams) stdout.chunks.push(printed(program, args, input, scope))
  }
  analysis.commands.push(command)
}

/** The program of a command that stands for code which could not be read. */
export const HIDDEN_CODE = '$code'

/** Records that code runs which a limit of the analysis hides. */
export function recordHiddenCode(frame: Frame): void {
  record(HIDDEN_CODE, [approximate('-')], frame)
}

/** As much of the standard input as is known from the line itself. */
export function inputOf(frame: Frame): Value | undefined {
  const { stdin } = frame
  if (!stdin) return undefined
  if (stdin.chunks.length > 1) {
    const known = stdin.chunks.filter((chunk) => chunk !== undefined)
    const size = known.reduce((sum, { text }) => sum + text.length, 0)
    const isWhole = known.length === stdin.chunks.length
    // Joined once, as every command of a group reads the same stream.
    const [first] = known
    const whole = first && (spendBudget(frame, size) ? join(known, '') : approximate(first.text))
    stdin.chunks = [whole && { ...whole, isUnknown: whole.isUnknown || !isWhole }]
  }
  return stdin.chunks[0]
}

function markPlaceholder(word: Value, { placeholders }: Frame): Value {
  return placeholders.some((mark) => word.text.includes(mark)) ? { ...word, isUnknown: true } : word
}

function positions(args: Value[], quality: 'isGlob' | 'isUnknown'): number[] {
  const found: number[] = []
  for (const [position, arg] of args.entries()) if (arg[quality]) found.push(position)
  return found
}
