import { join } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isWithin } from '../../../system/paths.ts'
import type { TargetFinder } from './deletions.ts'
import { statsOf } from './disk.ts'
import { TRACKED } from './status.ts'
import { targetsOf } from './targets.ts'

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun']
const FORCE = ['--overwrite', '--force', '-f']
const VALUED = ['-t', '--template', '-p', '--preset', '-e', '--example', '-d', '--database']

/** The words before the folder, for those that write over files and leave the rest. */
const OVERWRITING = new Map([
  ['degit', /^\S+$/],
  ['giget', /^\S+$/],
  ['tiged', /^\S+$/],
  ['ng', /^new$/],
  ['nuxi', /^init$/],
  ['rails', /^new$/],
])

export function isScaffolder({ program, args }: Command): boolean {
  if (PACKAGE_MANAGERS.includes(program)) return args[0] === 'create' || args[0] === 'init'
  if (program === 'vue') return args[0] === 'create'
  return program.startsWith('create-') || OVERWRITING.has(program)
}

/** A forced `create-*` package empties the folder that it is given, all but `.git`. */
export const scaffoldedOver: TargetFinder = async (command, context) => {
  const { program, args } = command
  // npm passes on what follows `--`.
  const options = parseOptions(
    args.map((arg) => (arg === '--' ? '--pass-on' : arg)),
    VALUED,
  )
  if (!options.has(...FORCE, '--force-clean') || options.has('--help', '--dry-run')) return []
  const verb = OVERWRITING.get(program)
  if (verb?.test(options.operands[0]?.value ?? '') === false) return []
  const skipped = PACKAGE_MANAGERS.includes(program) ? 2 : Number(!program.startsWith('create-'))
  if (options.operands.length < skipped) return []
  const folder = options.operands[skipped] ?? { value: '.', position: -1 }
  const only = verb && !options.has('--force-clean') ? TRACKED : undefined
  return (await targetsOf(folder, command, context))
    .filter(({ path }) => statsOf(path))
    .map(({ path }) => ({ path, only, affects: (file) => !isWithin(file, join(path, '.git')) }))
}
