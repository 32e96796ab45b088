// The paths that a command would change or remove, as far as its own words tell.
import { basename, isAbsolute, join } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { words } from '../../../core/text.ts'
import { patchedFiles } from '../../../hosts/patch.ts'
import { inlineScript } from '../../../shell/languages.ts'
import { parseOptions } from '../../../shell/options.ts'
import { pathFrom } from '../../../system/paths.ts'
import type { GuardContext } from '../rule.ts'
import { isFolder } from '../state/disk.ts'
import { literalsIn, namedPaths } from './named-paths.ts'
import { matchesPhrase } from './phrases.ts'

export const EDIT_IN_PLACE = ['sed', 'perl', 'ruby', 'yq']

const REMOVERS = ['rm', 'trash', 'trash-put', 'mv']
const COPIERS = ['cp', 'install', 'ln', 'mv', 'rsync']
const CHANGE_EVERY_OPERAND = words(
  'rm rmdir unlink shred trash trash-put truncate tee sponge touch chmod chown',
)
const TARGET_FOLDER = ['-t', '--target-directory']
const SQL_CHANGES = /\b(?:delete|drop|update|insert)\s/i
const SCRIPT_CHANGES = /write|unlink|remove|rename|\brm|\bdump\(|truncate|['"][wa]\+?['"]/i

export async function pathsChanged(command: Command, context: GuardContext): Promise<string[]> {
  const { program, args, cwd = '/', input = '' } = command
  if (COPIERS.includes(program)) return changedByCopy(command, context)
  if (changesEveryOperand(command)) return namedPaths(command, parseOptions(args).operands, context)
  if (changesFirstOperand(command)) {
    return (await namedPaths(command, parseOptions(args).operands, context)).slice(0, 1)
  }
  if (program === 'dd') {
    return args.filter((arg) => arg.startsWith('of=')).map((arg) => pathFrom(cwd, arg.slice(3)))
  }
  if (program === 'curl' || program === 'wget') {
    const output = [program === 'curl' ? '-o' : '-O', '--output']
    return namedPaths(command, parseOptions(args, output).values(...output), context)
  }
  if (program === 'apply_patch') return patchedFiles(input).map(({ path }) => pathFrom(cwd, path))
  return changedByScript(command, context)
}

/** The paths that would go with all that is below them. */
export async function pathsRemoved(command: Command, context: GuardContext): Promise<string[]> {
  const { program, args, isRemote } = command
  if (isRemote || !REMOVERS.includes(program)) return []
  if (program === 'rm' && !matchesPhrase(args, '-r|-R|--recursive')) return []
  const { operands } = parseOptions(args)
  const sources = program === 'mv' ? operands.slice(0, -1) : operands
  return (await namedPaths(command, sources, context)).filter((path) => isAbsolute(path))
}

function changesEveryOperand({ program, args }: Command): boolean {
  if (EDIT_IN_PLACE.includes(program)) return parseOptions(args, ['-e']).has('-i', '--in-place')
  return CHANGE_EVERY_OPERAND.includes(program)
}

function changesFirstOperand({ program, args, input = '' }: Command): boolean {
  if (program === 'find') return args.includes('-delete')
  return program === 'sqlite3' && SQL_CHANGES.test(`${args.join(' ')} ${input}`)
}

async function changedByCopy(command: Command, context: GuardContext): Promise<string[]> {
  const { program, args } = command
  // To rsync, -t means times.
  const options = parseOptions(args, program === 'rsync' ? [] : TARGET_FOLDER)
  const operands = [...options.operands, ...options.values(...TARGET_FOLDER)]
  const sources = await namedPaths(command, operands, context)
  const target = sources.pop() ?? ''
  const made = isFolder(target) ? sources.map((path) => join(target, basename(path))) : [target]
  return program === 'mv' ? [...sources, ...made] : made
}

/** Any quoted path in an inline script that writes. */
function changedByScript(command: Command, { userHome }: GuardContext): string[] {
  const script = inlineScript(command)
  if (!script || !SCRIPT_CHANGES.test(script.replace(/std(?:out|err)\.write/g, ''))) return []
  const base = /home(?:dir)?\(|HOME\b/.test(script) ? userHome : (command.cwd ?? '/')
  return [...new Set(literalsIn(script))].map((path) => {
    if (path.startsWith('~/')) return join(userHome, path.slice(2))
    // As in `homedir() + '/.config'`.
    const followsHome = base === userHome && !path.startsWith(userHome)
    return pathFrom(base, followsHome ? `./${path}` : path)
  })
}
