import { posix } from 'node:path'
import { asPath, environmentVariable, group, identifier, literal, named, pattern } from './posix.ts'
import { Scanner } from './scanner.ts'

const WORD = /(?:"[^"\n]*"?|\^.|[^\s"&|<>()])+/y
const BLANK = /(?:[ \t]|\^\n)*/y
const CONDITION =
  /if\s+(?:\/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+(?:"[^"]*"|\S+)|(?:"[^"]*"|[^\s="]+)\s*(?:==|equ|neq|lss|leq|gtr|geq)\s*(?:"[^"]*"|\S+))/iy
const LOOP = /for\s+([^%\n]{0,200})%%?(\w)\s+in\s*\(([^()]*)\)\s*do\b/iy
const VARIABLE = /(%~dp0|%~?\d|%\w{2,}%|%[a-z]%(?!%)|%%?~?[a-z]\b)/i
const SWITCHES = /^(?:\/(?:[a-z?]|mir|purge|wait|min|a:?-?[a-z])(?::[^/]*)?)+$/i

const SAME_AS = new Map(
  Object.entries({
    cd: 'cd',
    chdir: 'cd',
    pushd: 'pushd',
    popd: 'popd',
    copy: 'cp',
    xcopy: 'cp -r',
    move: 'mv',
    md: 'mkdir',
    dir: 'ls',
    type: 'cat',
    echo: 'echo',
    findstr: 'grep',
  }),
)

/** A line of cmd, or a batch file. */
export function fromCmd(code: string): string {
  return commands(new Scanner(code), false)
}

function commands(scanner: Scanner, isInGroup: boolean): string {
  let code = ''
  while (!scanner.isDone) {
    code += command(scanner)
    scanner.take(BLANK)
    if (scanner.take(/\)/y) && isInGroup) break
    const operator = scanner.take(/&&|\|\|?/y) ?? scanner.take(/[&\n(]/y)
    code += operator && /&&|\|/.test(operator[0]) ? ` ${operator[0]} ` : '\n'
  }
  return code
}

function command(scanner: Scanner): string {
  scanner.take(/[\s@]*(?:(?:else|call)\s+)?/iy)
  if (scanner.take(/(?:rem\b|:).*/iy)) return ':'
  if (scanner.take(/\(/y)) return group(scanner.nested(() => commands(scanner, true)))
  if (scanner.take(CONDITION)) return scanner.nested(() => command(scanner))

  const [, switches = '', name, list = ''] = scanner.take(LOOP) ?? []
  if (name) {
    const prefix = /\/r/i.test(switches) ? '**/' : ''
    const items = (list.match(/"[^"]*"|[^\s,;]+/g) ?? []).map((item) => prefix + asPath(word(item)))
    const body = group(scanner.nested(() => command(scanner)))
    return `for ${name.toUpperCase()} in ${items.join(' ')}; do ${body}; done`
  }

  const [, variable, value = ''] = scanner.take(/set\s+"?(\w+)=([^&|\n]*)/iy) ?? []
  if (variable) return `export ${variable.toUpperCase()}=${asPath(word(value.trim()))}`
  return simpleCommand(scanner)
}

function simpleCommand(scanner: Scanner): string {
  const words: string[] = []
  let redirections = ''
  for (scanner.take(BLANK); !scanner.isDone; scanner.take(BLANK)) {
    const operator = scanner.take(/\d?(?:>>?&?|<)[ \t]*/y)?.[0]
    const text = scanner.take(WORD)?.[0]
    if (operator) redirections += ` ${operator}${target(text)}`
    else if (text) words.push(text)
    else break
  }
  const [name, ...args] = words
  return (name ? rewrite(name, args) : ':') + redirections
}

function target(text = 'nul'): string {
  return /^nul$/i.test(text) ? '/dev/null' : asPath(word(text))
}

function rewrite(written: string, args: string[]): string {
  const [, name = '', attached = ''] = /^(\w+)((?:\/\w)*)$/.exec(written.toLowerCase()) ?? []
  const switches = [attached, ...args.filter((arg) => SWITCHES.test(arg))].join('').toLowerCase()
  const has = (flag: string): boolean => switches.split('/').includes(flag)
  const operands = args.filter((arg) => !SWITCHES.test(arg))
  const paths = operands.map((arg) => asPath(word(arg)))
  if (has('?')) return ':'

  switch (name) {
    case 'rd':
    case 'rmdir':
      return `${has('s') ? 'rm -r' : 'rmdir'} ${paths.join(' ')}`
    case 'del':
    case 'erase':
      return group(operands.map((path) => deletion(asPath(path), has('s'))).join('\n'))
    case 'robocopy': {
      const mirrors = (has('mir') || has('purge')) && !has('l')
      return `rsync -r ${mirrors ? '--delete' : ''} ${paths[0]}/ ${paths[1]}`
    }
    case 'format':
      return `mkfs /dev/disk/${identifier(operands[0] ?? '')}`
    case 'start': {
      const hasTitle = operands[0]?.startsWith('"')
      const started = hasTitle ? operands.slice(1) : operands
      return started.map(word).join(' ') || ':'
    }
    default: {
      const same = SAME_AS.get(name)
      if (same) return [same, ...paths].join(' ')
      // cmd looks for a batch file in the current folder too.
      const folder = /^[\w.-]+\.(?:bat|cmd)$/i.test(written) ? './' : ''
      return [folder + asPath(word(written)), ...args.map(word)].join(' ')
    }
  }
}

/** `del` empties a folder that it is given, and with `/s` looks for a pattern at every depth. */
function deletion(written: string, isDeep: boolean): string {
  const path = written.replaceAll('"', '').replace(/\*\.\*$/, '*')
  if (!/[*?]/.test(path)) return `rm -r ${word(path)}`
  if (!isDeep) return `rm ${word(path)}`
  return `find ${word(posix.dirname(path))} ${named([literal(posix.basename(path))])} -delete`
}

function word(written: string): string {
  const parts = written.replace(/\^(.)|"/g, '$1').split(VARIABLE)
  const pieces = parts.map((part, index) => (index % 2 ? variable(part) : part && pattern(part)))
  return pieces.join('') || "''"
}

function variable(written: string): string {
  if (/^%~dp0$/i.test(written)) return '"$(dirname "$0")"/'
  return environmentVariable(written.replace(/[%~]/g, ''))
}
