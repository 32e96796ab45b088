// Where code in another language than the POSIX shell's starts.
import { parse } from 'unbash'
import type { Command } from '../core/command.ts'
import { type Frame, spendBudget } from './frame.ts'
import { inputOf, recordHiddenCode } from './record.ts'
import { type Language, translate } from './translate/index.ts'
import { join, type Value } from './value.ts'

export type Shell = 'posix' | 'powershell' | 'cmd'

const CMDLET =
  /\b(?:(?:get|set|add|new|remove|clear|copy|move)-(?:item|childitem|content|location)|(?:push|pop)-location|(?:test|join)-path|(?:foreach|where|select)-object|select-string|out-file|write-(?:host|output)|invoke-(?:expression|command|sqlcmd|restmethod|webrequest)|start-process|format-volume|clear-disk|(?:stop|restart)-computer)\b|^\[(?:system\.)?io\.\w+\]::/i
/** Far quicker to compile, and enough to rule most lines out. */
const MAY_BE_CMDLET = /\w-\w|\]::/
const WINDOWS_COMMAND = /^(?:rd|rmdir|del|erase|ri|gci|robocopy|format)$/i
const POSIX_ALIAS = /^(?:rm|ls|cp|mv)$/
const POWERSHELL_VALUED = /^-(?:ex\w*|ep|w\w*|[io]\w*format|v\w*|conf\w*)$/i
const INTERPRETER = /^(?:node|bun|deno|tsx|py|(?:python|ruby|perl|php)[\d.]*)$/
/** A program without any of these words is not worth translating. */
const DELETES_OR_RUNS =
  /\brm|remove|unlink|rimraf|delete|emptyDir|system|subprocess|popen|exec|spawn/

/** The shell that a line is written for, going by what reading it as POSIX code gave. */
export function guessShell(line: string, commands: readonly Command[]): Shell {
  const own = commands.filter(({ via, script }) => via.length === 0 && !script)
  if (MAY_BE_CMDLET.test(line) && CMDLET.test(line)) {
    const runsCmdlet = own.some(({ program }) => CMDLET.test(program))
    if (runsCmdlet || /^\s*[[$]\w/.test(line) || parse(line).errors?.length) return 'powershell'
  }
  for (const { program, args } of own) {
    const isWindows = WINDOWS_COMMAND.test(program)
    if (!isWindows && !POSIX_ALIAS.test(program)) continue
    if (isWindows && args.some((arg) => /^(?:\/[a-z]|\/mir|\/fs:\w+)+$/i.test(arg))) return 'cmd'
    if (args.some((arg) => /^-(?:recurse|force|path)$/i.test(arg))) return 'powershell'
  }
  const onlyDeletes = own.length > 0 && own.every(({ program }) => /^(?:del|erase)$/i.test(program))
  return onlyDeletes ? 'cmd' : 'posix'
}

export function runTranslated(language: Language, code: Value, frame: Frame): void {
  if (code.isApproximate || !spendBudget(frame, code.text.length)) {
    recordHiddenCode(frame)
    return
  }
  try {
    frame.analysis.runCode(translate(language, code.text), frame)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    recordHiddenCode(frame)
  }
}

/** What `powershell` or `pwsh` is told to run: some code, or a file and its arguments. */
export function powerShellCode(args: Value[], frame: Frame): Value | Value[] | undefined {
  for (let index = 0; index < args.length; index++) {
    const option = args[index]?.text.toLowerCase().replace(/^--|^\/(?=\w+$)/, '-') ?? ''
    const is = (name: string): boolean => option.length > 1 && name.startsWith(option)
    const [next] = args.slice(index + 1, index + 2)
    if (next?.text === '-') break
    if (is('-command')) return join(args.slice(index + 1))
    if (is('-file')) return args.slice(index + 1)
    if (next && (is('-encodedcommand') || option === '-ec')) {
      return { ...next, text: Buffer.from(next.text, 'base64').toString('utf16le') }
    }
    if (!option.startsWith('-')) {
      return option.endsWith('.ps1') ? args.slice(index) : join(args.slice(index))
    }
    if (POWERSHELL_VALUED.test(option)) index++
  }
  return inputOf(frame)
}

/** What follows the `/c` of `cmd`, which Git Bash has to write as `//c`. */
export function cmdCode(args: Value[], frame: Frame): Value | undefined {
  const start = args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text))
  if (start < 0) return inputOf(frame)
  const words = args.slice(start + 1)
  const requote = (text: string): string =>
    /\s/.test(text) ? `"${text}"` : text.replace(/^\/(?=\/\w$)/, '')
  return join(
    words.length > 1 ? words.map((word) => ({ ...word, text: requote(word.text) })) : words,
  )
}

/** The program that an interpreter is given on the line itself. */
export function inlineScript({
  program,
  args,
  input,
}: Pick<Command, 'program' | 'args' | 'input'>): string | undefined {
  if (!INTERPRETER.test(program)) return undefined
  const at = args.findIndex((arg) => /^(?:-[a-z]{0,3}[ceEpr]|--eval|--print|eval)$/.test(arg))
  return at < 0 ? input : args.slice(at + 1).join('\n')
}

/** Records what the inline program of the latest command deletes and runs. */
export function runInlineScript(frame: Frame): void {
  const command = frame.analysis.commands.at(-1)
  const text = command && inlineScript(command)
  if (!text || !DELETES_OR_RUNS.test(text)) return
  const scope = frame.scope.spawn()
  const via = [...frame.via, command.program]
  const streams = { stdin: undefined, reads: [], writes: [], truncates: [] }
  // What a program does with the output of a command is not known.
  const stdout = { kind: 'file' as const, writers: [], chunks: [] }
  runTranslated('program', { text }, { ...frame, ...streams, stdout, scope, via })
}
