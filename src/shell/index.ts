import type { Command } from '../core/command.ts'
import { type PathRules, THIS_PLATFORM } from '../system/path-rules.ts'
import { type Analysis, type Frame, stream } from './frame.ts'
import { guessShell, runTranslated, type Shell } from './languages.ts'
import { Scope } from './scope.ts'
import { callFunction, runCode } from './walk.ts'
import { wrappersWith } from './wrappers.ts'

export interface AnalyseOptions {
  cwd: string
  home: string
  /** The value of `$TMPDIR`, which ends in a slash on macOS. */
  tmpdir?: string
  paths?: PathRules
  /** The shell that runs the line, where the host says so. Otherwise its commands tell. */
  shell?: Shell
  /** Programs that run the rest of their line, beside those known here. */
  wrappers?: readonly string[]
}

/** How many characters loops, function calls and expansions may process. A long line gets more. */
const BASE_BUDGET = 500_000
const BUDGET_PER_CHARACTER = 6

/** The simple commands that a line would run, in order. Nothing is executed, and it never throws. */
export function analyse(line: string, options: AnalyseOptions): Command[] {
  if (options.shell) return analyseAs(options.shell, line, options)
  const commands = analyseAs('posix', line, options)
  const shell = guessShell(line, commands)
  // A wrong guess must hide nothing, so a reading that went over a limit stays.
  const isExact = !commands.some(({ isApproximate }) => isApproximate)
  return shell !== 'posix' && isExact ? analyseAs(shell, line, options) : commands
}

function analyseAs(shell: Shell, line: string, options: AnalyseOptions): Command[] {
  const { cwd, home, tmpdir, paths = THIS_PLATFORM, wrappers = [] } = options
  const analysis: Analysis = {
    commands: [],
    wrappers: wrappersWith(wrappers),
    functions: new Map(),
    approximated: new Map(),
    written: new Map(),
    scriptsRead: 0,
    budget: BASE_BUDGET + BUDGET_PER_CHARACTER * line.length,
    runCode,
    callFunction,
  }
  const frame: Frame = {
    analysis,
    scope: new Scope({ paths, home, tmpdir }, cwd),
    stdin: undefined,
    stdout: stream('terminal'),
    via: [],
    isRemote: false,
    reads: [],
    writes: [],
    truncates: [],
    placeholders: [],
    scripts: [],
    depth: 0,
  }
  if (shell === 'posix') runCode(line, frame)
  else runTranslated(shell, { text: line }, frame)
  return analysis.commands
}
