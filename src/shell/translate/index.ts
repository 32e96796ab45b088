// Other languages, rewritten as the POSIX shell code that does the same, so that one analysis and
// one set of rules serve them all. The result is only ever read. The build keeps this folder in a
// bundle of its own, which an everyday line never loads.
import { fromCmd } from './cmd.ts'
import { fromPowerShell } from './powershell.ts'
import { fromProgram } from './program.ts'

const TRANSLATORS = { powershell: fromPowerShell, cmd: fromCmd, program: fromProgram }

export type Language = keyof typeof TRANSLATORS

/** Throws a `RangeError` if the code is too deeply nested. */
export function translate(language: Language, code: string): string {
  return TRANSLATORS[language](code.replaceAll('\r\n', '\n'))
}
