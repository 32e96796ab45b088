import type { Command } from '../core/command.ts'
import { type PathRules, THIS_PLATFORM } from '../system/path-rules.ts'
import { type Analysis, stream } from './frame.ts'
import { Scope } from './scope.ts'
import { callFunction, runCode } from './walk.ts'
import { wrappersWith } from './wrappers.ts'

export interface AnalyseOptions {
  cwd: string
  home: string
  /** The value of `$TMPDIR`, which ends in a slash on macOS. */
  tmpdir?: string
  paths?: PathRules
  /** Programs that run the rest of their line, beside those known here. */
  wrappers?: readonly string[]
}

/** How many characters loops, function calls and expansions may process. A long line gets more. */
const BASE_BUDGET = 500_000
const BUDGET_PER_CHARACTER = 6

/** The simple commands that a line would run, in order. Nothing is executed, and it never throws. */
export function analyse(line: string, options: AnalyseOptions): Command[] {
  const { cwd, home, tmpdir, paths = THIS_PLATFORM, wrappers = [] } = options
  const analysis: Analysis = {
    commands: [],
    wrappers: wrappersWith(wrappers),
    functions: new Map(),
    approximated: new Map(),
    budget: BASE_BUDGET + BUDGET_PER_CHARACTER * line.length,
    runCode,
    callFunction,
  }
  runCode(line, {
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
    depth: 0,
  })
  return analysis.commands
}
