import type { Command } from '../core/command.ts'
import { spellOutOptions } from './abbreviations.ts'
import { isBuiltin } from './builtins.ts'
import { connect, type Frame, spendBudget } from './frame.ts'
import { parseOptions } from './options.ts'
import { printed } from './printed.ts'
import { approximate, join, textsOf, type Value } from './value.ts'

/** Adds a command to the result, and joins it to the streams around it. */
export function record(program: string, words: Value[], frame: Frame): void {
  const { analysis, scope, stdin, stdout, via, isRemote, reads, writes, truncates } = frame
  const args = spellOutOptions(program, words).map((word) => markPlaceholder(word, frame))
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
  if (frame.scripts.length > 0) command.script = frame.scripts.at(-1)

  const usesStreams = !isBuiltin(program) || program === 'read'
  const input = usesStreams ? inputOf(frame) : undefined
  if (input) command.input = input.text
  if (scope.isApproximate || input?.isApproximate || args.some((arg) => arg.isApproximate)) {
    command.isApproximate = true
  }
  if (stdin && usesStreams) connect(stdin, analysis.commands.length)
  if (stdout.kind === 'pipe' || stdout.kind === 'captured') {
    stdout.writers.push(command)
    if (usesStreams) stdout.chunks.push(printed(program, args, input, scope))
  }
  if (writes.length > 0 || program === 'tee') {
    noteWritten(command, printed(program, args, input, scope), frame)
  }
  analysis.commands.push(command)
}

/** Keeps what a command writes to files, in case the line goes on to run one of them. */
function noteWritten(
  command: Command,
  output: Value | undefined,
  { analysis, scope }: Frame,
): void {
  const { program, args, writes, truncates } = command
  const tee = parseOptions(program === 'tee' ? args : [])
  const teed = tee.operands.flatMap(({ value }) => scope.resolve(value) ?? [])
  for (const path of [...writes, ...teed]) {
    const appends = teed.includes(path) ? tee.has('-a', '--append') : !truncates.includes(path)
    // The commands of a group share one redirection, and only the first of them empties the file.
    const isInGroup = truncates.length > 0 && analysis.commands.at(-1)?.truncates === truncates
    const pieces = ((appends || isInGroup) && analysis.written.get(path)) || []
    pieces.push({ appends, text: output?.text })
    analysis.written.set(path, pieces)
  }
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
