import { type Frame, subshell } from './frame.ts'
import { cmdCode, powerShellCode, runTranslated } from './languages.ts'
import { parseOptions } from './options.ts'
import { inputOf, record, recordHiddenCode } from './record.ts'
import { runScriptFile } from './script-files.ts'
import { leadingOptions } from './unwrap.ts'
import { join, textsOf, type Value } from './value.ts'

export const SHELLS = ['bash', 'sh', 'zsh', 'dash', 'ksh', 'ash', 'fish', '$SHELL']
const SHELL_OPTIONS = ['-o', '-O', '--rcfile', '--init-file']
const SU_OPTIONS = ['-c', '--command', '-s', '--shell', '-g', '--group', '-G']
const STDIN_PATHS = ['-', '/dev/stdin']

/** Records a command that runs text as shell code, and that code. False for any other command. */
export function interpret(program: string, args: Value[], frame: Frame): boolean {
  const inner = (): Frame => ({ ...frame, via: [...frame.via, program] })
  if (SHELLS.includes(program)) {
    runShell(program, args, frame, inner())
  } else if (/^(?:powershell|pwsh|cmd)$/i.test(program)) {
    runWindowsShell(program, args, frame, inner())
  } else if (program === 'eval' && args.length > 0) {
    runCode(join(args[0]?.text === '--' ? args.slice(1) : args), inner())
  } else if (program === 'trap') {
    record(program, args, frame)
    const [action, signal] = args.filter(({ text }) => !text.startsWith('-'))
    if (action && signal && args[0]?.text !== '-') runCode(action, subshell(inner()))
  } else if (program === 'su') {
    const [code] = parseOptions(textsOf(args), SU_OPTIONS).values('-c', '--command')
    if (code) {
      runInShell({ ...args[code.position], text: code.value }, [], inner())
    } else {
      record(program, args, frame)
      runInput([], inner())
    }
  } else if (['source', '.'].includes(program) && args[0]?.text === '/dev/stdin') {
    record(program, args, frame)
    runInput([], inner())
  } else if (['source', '.'].includes(program) && isSourcedScript(args[0]?.text ?? '', frame)) {
    // Its variables stay out of the line's commands, since such a file often holds secrets.
    record(program, args, frame)
    runScriptFile(args, inner(), 'posix')
  } else {
    return false
  }
  return true
}

/** Runs code in a new shell. `positional` starts with `$0`. */
export function runInShell(code: Value, positional: Value[], frame: Frame): void {
  const scope = frame.scope.spawn()
  if (positional.length > 0) scope.positional = positional
  // What xargs adds is one unknown word that stands for many.
  if (positional.at(-1)?.isUnknown && positional.length === 1) scope.positional = undefined
  runCode(code, { ...frame, scope })
}

/** Runs the standard input as a script, if it is known from the line itself. */
export function runInput(positional: Value[], frame: Frame): void {
  const code = inputOf(frame)
  if (code) runInShell(code, positional, { ...frame, stdin: undefined })
}

function runShell(program: string, args: Value[], frame: Frame, inner: Frame): void {
  const flags = args.map((arg) => ({ text: arg.text.replace(/^\+(?=[a-zA-Z])/, '-') }))
  const { options, end } = leadingOptions(flags, 0, SHELL_OPTIONS)
  const [first, ...rest] = args.slice(end)
  const onlyChecks = options.has('-n')
  if (first && options.has('-c') && !onlyChecks) {
    runInShell(first, rest, inner)
    return
  }
  const fed = fileFedTo(frame)
  record(program, args, frame)
  if (onlyChecks) return
  if (first && options.has('-s')) {
    runInput([{ text: program }, first, ...rest], inner)
  } else if (first && !STDIN_PATHS.includes(first.text)) {
    runScriptFile([first, ...rest], inner, 'posix')
  } else if (fed) {
    runScriptFile([{ text: fed }], inner, 'posix')
  } else {
    runInput([], inner)
  }
}

/** Other files that are sourced, such as `.env` or `activate`, only set variables. */
function isSourcedScript(name: string, { analysis, scope }: Frame): boolean {
  return (
    /\.(?:ba|z)?sh$/.test(name) ||
    (!name.includes('.env') && analysis.written.has(scope.resolve(name) ?? ''))
  )
}

/** The file in `sh < file` or `cat file | sh`. */
function fileFedTo({ stdin, reads }: Frame): string | undefined {
  if (!stdin) return reads.at(-1)
  return stdin.writers.find(
    ({ program, args }) => program === 'cat' && args.length === 1 && args[0] !== '-',
  )?.args[0]
}

function runWindowsShell(program: string, args: Value[], frame: Frame, inner: Frame): void {
  const shell = program.toLowerCase() === 'cmd' ? 'cmd' : 'powershell'
  const code = shell === 'cmd' ? cmdCode(args, frame) : powerShellCode(args, frame)
  const before = frame.analysis.commands.length
  if (Array.isArray(code)) {
    record(program, args, frame)
    runScriptFile(code, inner, shell)
  } else if (code) {
    runTranslated(shell, code, { ...inner, scope: frame.scope.spawn(), stdin: undefined })
  }
  if (frame.analysis.commands.length === before) record(program, args, frame)
}

function runCode(code: Value, frame: Frame): void {
  if (code.isApproximate) recordHiddenCode(frame)
  // An unknown part is still written with its `$`, and stays unknown inside the code's quotes.
  const placeholders = code.isUnknown ? [...frame.placeholders, '$'] : frame.placeholders
  frame.analysis.runCode(code.text, { ...frame, placeholders })
}
