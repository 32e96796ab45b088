// A project's own scripts clean up after themselves, and their authors knew what that deletes.
import { dirname } from 'node:path'
import type { Command } from '../../core/command.ts'
import { isWithin, pathFrom } from '../../system/paths.ts'
import { canonical } from '../../system/project.ts'
import type { Lost } from './loss.ts'
import type { GuardContext } from './rule.ts'
import { checkoutOfFolder } from './state/places.ts'
import { statusOf } from './state/status.ts'

const MAKES_NOTHING = ['rm', 'find', 'echo', 'printf', 'test', '[', 'ls', 'cd']

/** Whether a committed script deletes only its own output, or paths that the guard had to guess. */
export async function isRoutineCleaning(
  command: Command,
  { paths }: Lost,
  context: GuardContext,
): Promise<boolean> {
  const { script } = command
  const top = script && checkoutOfFolder(context, dirname(canonical(script)))
  if (!top || context.commands.some(({ writes }) => writes.includes(script))) return false
  const status = await statusOf(context, top)
  const changesAt = (path: string) => [...status.changesAt(path)]
  if (changesAt(canonical(script)).length > 0) return false
  if (command.unknown.length > 0) return true

  const remade = pathsNamedAfter(command, context).filter((path) => !isWithin(top, path))
  const isOutput = (path: string): boolean =>
    remade.some((folder) => isWithin(path, folder)) ||
    changesAt(path).some((change) => change.status === 'ignored' && isWithin(path, change.path))
  return paths.length > 0 && paths.every(isOutput)
}

function pathsNamedAfter(command: Command, { commands }: GuardContext): string[] {
  const later = commands.slice(commands.indexOf(command))
  return later
    .filter(({ script }) => script === command.script)
    .flatMap(({ program, args, cwd = '/', writes }) => {
      const named = MAKES_NOTHING.includes(program) ? [] : args
      return [...writes, ...named.map((arg) => pathFrom(cwd, arg.replace(/^-.*=/, '')))]
    })
}
