import { isAbsolute, resolve } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { expandGlob } from '../../../shell/glob.ts'
import type { Operand } from '../../../shell/options.ts'

const MOST_MATCHES = 500

/** The paths that these operands stand for. They stay as written where the folder is not known. */
export function namedPaths(command: Command, operands: readonly Operand[]): string[] {
  return operands.flatMap(({ value, position }) => {
    const cwd = isAbsolute(value) ? '/' : command.cwd
    if (cwd === undefined || command.isRemote || command.unknown.includes(position)) return value
    return command.globs.includes(position)
      ? expandGlob(value, cwd, MOST_MATCHES)
      : resolve(cwd, value)
  })
}

/** The program that an interpreter is given on the line itself. */
export function inlineScript({ program, args, input }: Command): string | undefined {
  if (!/^(?:node|bun|deno|tsx|(?:python|ruby|perl|php)[\d.]*)$/.test(program)) return undefined
  const at = args.findIndex((arg) => /^(?:-[a-z]{0,3}[ceEpr]|--eval|--print|eval)$/.test(arg))
  return at < 0 ? input : args.slice(at + 1).join('\n')
}

/** The short quoted strings of a script, any of which may be a path. */
export function literalsIn(script: string): string[] {
  return [...script.matchAll(/(['"])([^'"`\s]{1,300})\1/g)].flatMap(([, , text]) => text ?? [])
}
