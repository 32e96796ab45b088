import { parseOptions } from './options.ts'
import type { Scope } from './scope.ts'
import { asAssignment, textsOf, unknown, type Value } from './value.ts'

type Builtin = (args: Value[], scope: Scope) => void

/** The commands that change the shell they run in. */
const BUILTINS = new Map<string, Builtin>([
  ['cd', cd],
  ['pushd', pushd],
  ['popd', popd],
  ['export', (args, scope) => declare(args, scope, true)],
  ['declare', declare],
  ['typeset', declare],
  ['local', declare],
  ['readonly', declare],
  ['unset', unset],
  ['read', read],
  ['mapfile', read],
  ['readarray', read],
  ['set', set],
  ['shift', shift],
])

export function isBuiltin(program: string): boolean {
  return BUILTINS.has(program)
}

export function runBuiltin(program: string, args: Value[], scope: Scope): void {
  BUILTINS.get(program)?.(args, scope)
}

function cd(args: Value[], scope: Scope): void {
  const folder = args.find(({ text }) => !/^-[-LPe@]+$/.test(text)) ?? scope.get('HOME')?.[0]
  if (folder?.text === '-') scope.moveTo(scope.previousCwd)
  else scope.changeFolder(folder ?? unknown('~'))
}

function pushd(args: Value[], scope: Scope): void {
  scope.pushed = { top: scope.cwd, rest: scope.pushed }
  const [folder] = args
  if (!folder || /^[+-]\d/.test(folder.text)) scope.moveTo(undefined)
  else cd(args, scope)
}

function popd(_args: Value[], scope: Scope): void {
  scope.moveTo(scope.pushed?.top)
  scope.pushed = scope.pushed?.rest
}

function declare(args: Value[], scope: Scope, exports = false): void {
  const isExported = exports || parseOptions(textsOf(args)).has('-x')
  for (const arg of args) {
    const [name, value] = asAssignment(arg) ?? [arg.text]
    const items = value ? [value] : scope.get(name)
    if (items) scope.set(name, items, { isExported })
  }
}

function unset(args: Value[], scope: Scope): void {
  for (const { value } of parseOptions(textsOf(args)).operands) scope.set(value, [])
}

function read(args: Value[], scope: Scope): void {
  const { operands } = parseOptions(textsOf(args), ['-d', '-n', '-N', '-p', '-u'])
  for (const { value } of operands) scope.forget(value)
}

function set(args: Value[], scope: Scope): void {
  if (args[0]?.text === '--') scope.positional = [unknown('$0'), ...args.slice(1)]
  for (const [index, { text }] of args.entries()) {
    if (text === '--') break
    const isErrexit = /^[-+][a-zA-Z]*e/.test(text) || args[index + 1]?.text === 'errexit'
    if (isErrexit) scope.exitsOnError = text.startsWith('-')
  }
}

function shift([count]: Value[], scope: Scope): void {
  scope.positional = scope.positional?.toSpliced(1, Number(count?.text ?? 1))
}
