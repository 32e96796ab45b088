import { isAbsolute } from 'node:path'
import type { Command } from '../../../core/command.ts'
import type { Operand } from '../../../shell/options.ts'
import { pathFrom } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { matchesOf } from '../state/targets.ts'
import { collect } from '../state/time-limit.ts'

/** The paths that these operands stand for. They stay as written where the folder is not known. */
export function namedPaths(
  command: Command,
  operands: readonly Operand[],
  context: GuardContext,
): Promise<string[]> {
  return collect(context, operands, ({ value, position }) => {
    const cwd = isAbsolute(value) ? '/' : command.cwd
    if (cwd === undefined || command.isRemote || command.unknown.includes(position)) return [value]
    // The shell matches a pattern with the user's own rights, even for `sudo`.
    return command.globs.includes(position)
      ? matchesOf(value, command, context, { skipsDenied: true })
      : [pathFrom(cwd, value)]
  })
}

/** The program that an interpreter is given on the line itself. */
export function inlineScript({ program, args, input }: Command): string | undefined {
  if (!/^(?:node|bun|deno|tsx|(?:python|ruby|perl|php)[\d.]*)$/.test(program)) return undefined
  const at = args.findIndex((arg) => /^(?:-[a-z]{0,3}[ceEpr]|--eval|--print|eval)$/.test(arg))
  return at < 0 ? input : args.slice(at + 1).join('\n')
}

/** The quoted strings of a script that could be paths. */
export function literalsIn(script: string): string[] {
  return [...script.matchAll(/(['"])([^'"`\s]{1,4096})\1/g)].flatMap(([, , text]) => text ?? [])
}
