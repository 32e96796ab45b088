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

/** The quoted strings of a script that could be paths. */
export function literalsIn(script: string): string[] {
  return [...script.matchAll(/(['"])([^'"`\s]{1,4096})\1/g)].flatMap(([, , text]) => text ?? [])
}
