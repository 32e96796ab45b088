import { type Argument, cmdletOf, fromCmdlet, nameTest } from './cmdlets.ts'
import { asPath, environmentVariable, group, identifier, literal, pattern } from './posix.ts'
import {
  KEYWORD,
  type Part,
  parsePowerShell,
  type Statement,
  type Word,
} from './powershell-syntax.ts'

const AUTOMATIC = new Map([
  ['home', '"$HOME"'],
  ['pwd', '"$PWD"'],
  ['psscriptroot', '"$(dirname "$0")"'],
  ['args', '"$@"'],
  ['null', "''"],
  ['true', 'true'],
  ['false', 'false'],
])
const PATH_MEMBERS = ['fullname', 'path', 'pspath', 'providerpath']
const HARMLESS_METHOD =
  /^(?:to[a-z]+|trim\w*|split|substring|contains|\w+swith|indexof|round|join)$/
const FILE_METHODS = new Map([
  ['delete', 'rm -r'],
  ['readalltext', 'cat'],
  ['readalllines', 'cat'],
])
const MOST_STAGES = 30
const LONGEST_LISTING = 500

export function fromPowerShell(code: string): string {
  return new Translation().script(parsePowerShell(code))
}

class Translation {
  /** The variables that hold a listing of files, which is repeated where they are used. */
  private readonly listings = new Map<string, string>()

  script(statements: readonly Statement[]): string {
    const lines: string[] = []
    let stages: Statement[] = []
    for (const [index, statement] of statements.entries()) {
      stages.push(statement)
      const operator = index < statements.length - 1 ? statement.operator : undefined
      if (operator === '|') continue
      lines.push(`${this.assignment(stages)} ${operator ?? '\n'}`)
      stages = []
    }
    return lines.join('').trim()
  }

  private assignment(stages: Statement[]): string {
    const assigns = stages[0]?.assigns
    if (!assigns) return this.pipeline(stages)
    const items = asPath(this.values(stages).join(' '))
    const name = variableName(assigns.name)
    if (name.startsWith('env_')) return `export ${name.slice(4).toUpperCase()}=${items}`
    this.listings.delete(name)
    if (items.startsWith('"$(find ') && items.length < LONGEST_LISTING) {
      this.listings.set(name, items)
    }
    return `${name}${assigns.appends ? '+' : ''}=(${items})`
  }

  private pipeline(stages: readonly Statement[]): string {
    if (stages.length > MOST_STAGES) throw new RangeError('The pipeline is too long.')
    let code = ''
    let items: string[] | undefined
    for (const stage of stages) {
      const [first, ...rest] = stage.words
      const name = code || !KEYWORD.test(first?.source ?? '') ? cmdletOf(first?.source ?? '') : ''
      const test = name === 'where-object' && nameTest(rest.map(({ source }) => source).join(' '))
      if (test && /^find [^|]*$/.test(code)) {
        code += ` ${test}`
      } else if (name === 'foreach-object') {
        const list = items?.join(' ') ?? `"$(${code || ':'})"`
        code = `for _ in ${asPath(list)}; do ${group(this.effectsOf(rest))}; done`
      } else if (code) {
        code += ` | ${this.command(stage, true)}`
      } else {
        items = this.expression(stage.words)
        code = items ? `echo ${items.join(' ')}` : this.command(stage, false)
      }
      if (stage !== stages[0]) items = undefined
      code += this.redirections(stage)
    }
    return code
  }

  private command({ words }: Statement, isPiped: boolean): string {
    const [first, ...rest] = words[0]?.source === '&' ? words.slice(1) : words
    if (!first) return ':'
    if (KEYWORD.test(first.source)) return this.compound(first.source.toLowerCase(), rest)
    if (first.parts[0]?.type === 'block') return this.effectsOf([first])
    const args = this.argumentsOf(rest)
    const cmdlet = fromCmdlet(cmdletOf(first.source), args, isPiped)
    if (cmdlet) return cmdlet
    const program = asPath(this.word(first).join(' '))
    const blocks = args.flatMap(({ block }) => block ?? [])
    return [[program, ...args.flatMap(({ items }) => items)].join(' '), ...blocks].join('\n')
  }

  /** Any block may run, so each is read once. */
  private compound(keyword: string, words: Word[]): string {
    const [first, ...rest] = words
    const [head] = first?.parts ?? []
    if (keyword === 'foreach' && head?.type === 'group') {
      const name = variableName(head.body[0]?.assigns?.name ?? '_')
      const list = asPath(this.values(head.body).join(' '))
      return `for ${name} in ${list}; do ${this.effectsOf(rest)}; done`
    }
    if (keyword === 'param') return parameters(first)
    if (keyword !== 'function' && keyword !== 'filter') return this.effectsOf(words)
    const signature = rest.length > 1 ? parameters(rest[0]) : ''
    const body = group(`${signature}\n${this.effectsOf(rest.slice(-1))}`)
    return `${first?.source.replace(/[^\w-]/g, '_')}() ${body}`
  }

  /** The code in these words' blocks and conditions. */
  private effectsOf(words: readonly Word[]): string {
    const code = words.flatMap(({ parts }) =>
      parts.flatMap((part) => {
        if (!('body' in part)) return []
        const inner = this.script(part.body)
        return part.type === 'block' ? inner : `_condition=$( ${inner}\n)`
      }),
    )
    return group(code.join('\n'))
  }

  private redirections({ redirections }: Statement): string {
    const each = redirections.map(({ operator, target }) => {
      const path = target && (/^\$null$/i.test(target.source) ? '/dev/null' : this.word(target)[0])
      return ` ${operator.replace('*', '')}${asPath(path ?? '')}`
    })
    return each.join('')
  }

  /** The words that some statements give, as in `(…)` or after `=`. */
  private values(statements: readonly Statement[]): string[] {
    const isPlain = statements.every(({ operator, words }) => !operator && isExpression(words))
    if (isPlain) return statements.flatMap(({ words }) => this.expression(words) ?? [])
    const unassigned = statements.map((each, at) => (at ? each : { ...each, assigns: undefined }))
    return [`"$(${this.script(unassigned)}\n)"`]
  }

  /** Nothing if the words are a command. */
  private expression(words: readonly Word[]): string[] | undefined {
    if (!isExpression(words)) return undefined
    const args = this.argumentsOf(words)
    const items = args.flatMap((arg) => arg.items)
    if (args.length === 1) return items
    const isSum = args.every(({ source }, index) => index % 2 === 0 || source === '+')
    if (isSum) return [args.flatMap((arg) => (arg.source === '+' ? [] : arg.items)).join('')]
    return [`"$_result"${items.join('')}`]
  }

  private argumentsOf(words: readonly Word[]): Argument[] {
    const args: Argument[] = []
    for (const [index, word] of words.entries()) {
      if (word.source === ',' || word.source === '--%') continue
      const list = words[index - 1]?.source === ',' ? args.at(-1) : undefined
      const { source, parts } = word
      if (parts[0]?.type === 'block') {
        args.push({ source, items: [], block: this.effectsOf([word]) })
      } else if (list) {
        list.items.push(...this.word(word))
      } else {
        args.push({ source, items: this.word(word) })
      }
    }
    return args
  }

  private word({ parts }: Word): string[] {
    let items: string[] = []
    for (const [index, part] of parts.entries()) {
      if (parts[index - 1]?.type === 'member' && part.type === 'group') continue
      const next = parts[index + 1]
      if (part.type === 'member') {
        const args = next?.type === 'group' ? this.values(next.body) : undefined
        items = member(items, part.name, args)
      } else {
        const own = this.part(part, index === 0 || items[0] === "''")
        items = index === 0 ? own : [items.join('') + own.join('')]
      }
    }
    return items
  }

  private part(part: Exclude<Part, { type: 'member' }>, isFirst: boolean): string[] {
    if ('body' in part) return this.values(part.body)
    if (part.type === 'text') {
      const isInHome = isFirst && /^~(?:[/\\]|$)/.test(part.text)
      return [isInHome ? `"$HOME"${pattern(part.text.slice(1))}` : pattern(part.text)]
    }
    if (/^env:/i.test(part.name)) return [environmentVariable(part.name.slice(4))]
    const name = variableName(part.name)
    return [AUTOMATIC.get(name) ?? this.listings.get(name) ?? `"\${${name}[@]}"`]
  }
}

function isExpression([first]: readonly Word[]): boolean {
  return /^(?:[$@'"([!-]|\d+$)/.test(first?.source ?? '')
}

function variableName(written: string): string {
  const name = identifier(written.toLowerCase().replace(/^(?:script|global|local):/, ''))
  return name === 'psitem' ? '_' : name
}

/** A property, or with `args` a method. One that is not known is a command of that name. */
function member(owner: string[], name: string, args?: string[]): string[] {
  if (!args && PATH_MEMBERS.includes(name)) return owner
  const all = [...owner, ...(args ?? [])]
  if (!args || HARMLESS_METHOD.test(name)) return [`"$_result"${all.join('')}`]
  const isOfFiles = /IO\.(?:File|Directory)\]/i.test(owner[0] ?? '')
  const isOfItem = name === 'delete' && !owner[0]?.startsWith("'[")
  const program = isOfFiles || isOfItem ? FILE_METHODS.get(name) : undefined
  if (program) return [`"$(${program} ${asPath((isOfFiles ? args[0] : owner[0]) ?? '')})"`]
  return [`"$(${literal(`.${name}`)} ${all.join(' ')})"`]
}

/** Binds a function's or script's parameters by position. */
function parameters(list: Word | undefined): string {
  const names = list?.source.match(/(?<=\$)(?!true|false|null|env)\w+/gi) ?? []
  return names.map((name, index) => `${variableName(name)}="\${${index + 1}}"`).join(' ') || ':'
}
