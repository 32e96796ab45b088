import { posix } from 'node:path'
import { canonical, checkoutOf } from '../system/project.ts'
import { parseOptions } from './options.ts'
import type { Scope } from './scope.ts'
import { approximate, join, textsOf, type Value } from './value.ts'

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '0': '\0', '\\': '\\' }
const MAX_FORMATTED_LENGTH = 65_536

/** What a command prints, if that is known from the line itself. */
export function printed(
  program: string,
  args: Value[],
  input: Value | undefined,
  scope: Scope,
): Value | undefined {
  switch (program) {
    case 'echo':
      return echo(args)
    case 'printf':
      return printf(args[0]?.text === '--' ? args.slice(1) : args)
    case 'cat':
      return args.every(({ text }) => text === '-') ? input : undefined
    case 'tee':
      return input
    case 'pwd':
      return scope.cwd === undefined ? undefined : { text: scope.cwd }
    case 'dirname':
      return onlyPath(args, (path) => posix.dirname(scope.machine.paths.toPosix(path)))
    case 'realpath':
      return onlyPath(args, (path) => scope.resolve(path))
    case 'git':
      return textsOf(args).join(' ') === 'rev-parse --show-toplevel' && scope.cwd
        ? { text: checkoutOf(scope.cwd) ?? canonical(scope.cwd) }
        : undefined
    case 'mktemp':
      return mktemp(args)
    default:
      return undefined
  }
}

function echo(args: Value[]): Value {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text))
  const flags = textsOf(start < 0 ? args : args.slice(0, start)).join('')
  const line = join(start < 0 ? [] : args.slice(start))
  const text = flags.includes('e') ? withEscapes(line.text) : line.text
  return { ...line, text: flags.includes('n') ? text : `${text}\n` }
}

function printf(args: Value[]): Value | undefined {
  const [format = '', ...values] = textsOf(args)
  if (format === '-v') return undefined
  let next = 0
  const fill = (): string =>
    withEscapes(format).replace(/%(?:%|[-\d.]*[a-z])/g, (match) =>
      match === '%%' ? '%' : (values[next++] ?? ''),
    )
  let text = fill()
  while (next > 0 && next < values.length) {
    if (text.length > MAX_FORMATTED_LENGTH) return approximate(join(args, '\n').text)
    text += fill()
  }
  return { ...join(args), text, isGlob: false }
}

function onlyPath(args: Value[], change: (path: string) => string | undefined): Value | undefined {
  const [path, ...others] = args
  if (!path || others.length > 0 || path.isUnknown || path.isGlob) return undefined
  const text = change(path.text)
  return text ? { text } : undefined
}

/** Whatever the template, the path is new and holds nothing of the user's. */
function mktemp(args: Value[]): Value {
  const [template] = parseOptions(textsOf(args), ['-p', '--suffix']).operands
  return { text: `/tmp/${posix.basename(template?.value ?? 'tmp.XXXXXXXXXX')}` }
}

function withEscapes(text: string): string {
  return text.replace(/\\(.)/g, (match, letter: string) => ESCAPES[letter] ?? match)
}
