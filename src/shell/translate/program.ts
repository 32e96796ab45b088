// What a short program in Python, JavaScript, Ruby, Perl or PHP deletes and runs, as far as its own
// text spells that out. Strings and comments are text, and a value that is computed is left out.
import { literal, pattern } from './posix.ts'

const TOKEN =
  /#.*|\/\/ .*|[rfb]{0,2}(?:("""|''')[\s\S]*?(?:\1|$)|(["'`])(?:\\[\s\S]|(?!\2)[^\\])*\2?)|[$@]?\w+|=>|[=!<>]=+|\n|\S/g
const STRING = /^([rfb]{0,2})("""|'''|["'`])([\s\S]*)\2$/
const INTERPOLATION = /[$#]?\{(\w+)\}/

const DELETES =
  /^(?:rmtree|remove_tree|rm_rf?|rm_f|remove_dir|remove_entry|unlink|rimraf|rm|(?:rm|rmdir|unlink|remove|rimraf|emptyDir)Sync|(?:os|Deno|fs|fse|FileUtils)\.remove|File\.delete)$/
const RUNS =
  /^(?:system|popen|shell_exec|passthru|check_call|check_output|Popen|(?:subprocess|sp)\.(?:run|call|getoutput)|(?:exec|execFile|spawn)Sync|execFile|spawn|(?:child_process|cp)\.exec)$/
const JOINS =
  /^(?:join|joinpath|resolve|Path|str|abspath|realpath|expanduser|expand_path|list|sorted)$/
const MOST_VALUES = 1000
const MAX_NESTING = 50

/** The POSIX words that an expression may stand for. None if it is not known. */
type Values = string[]

export function fromProgram(code: string): string {
  const tokens = (code.match(TOKEN) ?? []).filter((token) => !/^(?:#|\/\/ )/.test(token))
  return new Program(tokens).commands().join('\n')
}

class Program {
  private readonly tokens: string[]
  private readonly variables = new Map<string, Values>()
  /** Under a condition, a listing of files says nothing of which are chosen. */
  private readonly hasConditions: boolean
  private at = 0
  private nesting = 0
  private readonly found: string[] = []

  constructor(tokens: string[]) {
    this.tokens = tokens
    this.hasConditions = tokens.some((token) => /^(?:if|unless|filter|select|grep)$/.test(token))
  }

  commands(): string[] {
    while (this.at < this.tokens.length) {
      const start = this.at
      if (!this.loop() && !this.assignment()) this.expression()
      if (this.at === start) this.at++
    }
    return this.found
  }

  private peek(offset = 0): string {
    return this.tokens[this.at + offset] ?? ''
  }

  private take(...texts: string[]): boolean {
    const fits = texts.includes(this.peek())
    if (fits) this.at++
    return fits
  }

  private assignment(): boolean {
    if (this.peek(1) !== '=') return false
    const name = this.peek()
    this.at += 2
    this.variables.set(name, this.expression())
    return true
  }

  private loop(): boolean {
    if (!this.take('for', 'foreach')) return false
    this.take('(')
    this.take('const', 'let', 'var', 'my')
    const name = this.peek()
    this.at++
    const hasList = this.take('in', 'of') || this.peek() === '('
    this.variables.set(name, hasList ? this.expression() : [])
    return true
  }

  private expression(): Values {
    if (++this.nesting > MAX_NESTING) throw new RangeError('The code is too deeply nested.')
    let values = this.chain()
    for (let sign = this.peek(); this.take('+', '/', '%'); sign = this.peek()) {
      const right = this.chain()
      values = sign === '%' ? [] : combine([values, right], sign === '/' ? '/' : '')
    }
    this.nesting--
    return values
  }

  /** A value with the properties and calls that follow it, as in `Path('a').unlink()`. */
  private chain(): Values {
    let owner = ''
    let name = this.peek()
    let receiver: Values = []
    let values = this.atom()
    for (;;) {
      const isBareCall = /^\w/.test(name) && /^(?:["'$@]|glob$|Dir$)/.test(this.peek())
      if (name === 'map' && this.tokens[this.at - 2] !== '.' && this.take('(')) {
        return this.mapping()
      }
      if (/^(?:forEach|map|each)$/.test(name)) {
        this.bindCallback(receiver)
        return []
      }
      if (isBareCall || this.take('(')) {
        const args = isBareCall ? [this.expression()] : this.list()
        values = this.call(owner, name, receiver, args)
        name = ''
      } else if (this.take('[')) {
        const key = this.list().flat().join('')
        values = key === 'HOME' ? ['"$HOME"'] : []
      } else if (this.take('.')) {
        owner = name
        name = this.peek()
        receiver = values
        values = name === 'HOME' ? ['"$HOME"'] : []
        this.at++
      } else {
        return values
      }
    }
  }

  private atom(): Values {
    if (this.take('[', '(')) return this.list().flat()
    const token = this.peek()
    if (!/^[\w$@"'`]/.test(token) || token === 'for') return []
    this.at++
    const [, prefix = '', quote, text] = STRING.exec(token) ?? []
    if (text === undefined) return this.variables.get(token) ?? []
    const interpolates = prefix.includes('f') || quote === '`' || text.includes('#{')
    const parts = interpolates ? text.split(INTERPOLATION) : [text]
    const pieces = parts.map((part, index) => {
      if (index % 2) return this.variables.get(part) ?? []
      return [literal(part.replace(/\\(["'\\])/g, '$1')).replace(/^'~(?=[/'])/, `"$HOME"'`)]
    })
    return combine(pieces, '')
  }

  /** The items up to the closing bracket. */
  private list(): Values[] {
    const items: Values[] = []
    const start = this.at
    while (this.at < this.tokens.length && !this.take(')', ']')) {
      const before = this.at
      if (this.peek() === 'for') return this.comprehension(start)
      if (this.take(',', '\n')) continue
      if (!this.assignment()) items.push(this.expression())
      if (this.at === before) this.at++
    }
    return items
  }

  /** Its variable is named after the expression that uses it, so that is read again. */
  private comprehension(start: number): Values[] {
    const isShort = this.at - start < MAX_NESTING && this.nesting < 4
    this.loop()
    const end = this.at
    this.at = start
    const values = isShort ? this.expression() : []
    this.at = end
    while (this.at < this.tokens.length && !this.take(')', ']')) {
      const before = this.at
      this.expression()
      if (this.at === before) this.at++
    }
    return this.hasConditions ? [] : [values]
  }

  /** Python's `map(os.remove, paths)`. */
  private mapping(): Values {
    const [owner, name] = this.peek(1) === '.' ? [this.peek(), this.peek(2)] : ['', this.peek()]
    this.call(owner, name, [], [this.list().flat()])
    return []
  }

  private bindCallback(items: Values): void {
    while (this.take('(', '{', '|', 'do', 'async', 'function'));
    this.variables.set(this.peek(), items)
  }

  private call(owner: string, name: string, receiver: Values, args: Values[]): Values {
    const is = (names: RegExp): boolean => names.test(name) || names.test(`${owner}.${name}`)
    const [first = [], second = []] = args
    const operands = receiver.length > 0 ? [receiver, ...args] : args
    if (is(DELETES)) {
      const paths = operands[0] ?? []
      const isDeep = !/^(?:unlink|remove$|delete)/.test(name) || owner === 'Deno'
      if (paths.length > 0) this.found.push(`rm ${isDeep ? '-r ' : ''}-- ${paths.join(' ')}`)
    } else if (is(RUNS) && first.length > 0) {
      const words = [...first, ...second]
      this.found.push(words.length > 1 ? words.join(' ') : `sh -c ${words[0]}`)
    } else if (name === 'chdir') {
      this.found.push(`cd ${first[0] ?? '"$_folder"'}`)
    } else if (/^(?:[ir]?glob|globSync|iterdir)$/.test(name) && !this.hasConditions) {
      const patterns = name === 'iterdir' ? ['*'] : first.map(withWildcards)
      const below = name === 'rglob' ? [['**'], patterns] : [patterns]
      return combine(receiver.length > 0 ? [receiver, ...below] : below, '/')
    } else if (/^(?:listdir|readdirSync)$/.test(name) && !this.hasConditions) {
      return ['*']
    }
    if (/^home(?:dir)?$/.test(name)) return ['"$HOME"']
    if (/^(?:get)?cwd$/.test(name)) return ['"$PWD"']
    return JOINS.test(name) && operands.length > 0 ? combine(operands, '/') : []
  }
}

/** Each way to take one value from every list. */
function combine(lists: readonly Values[], separator: string): Values {
  return lists.reduce((starts, ends) =>
    starts
      .slice(0, MOST_VALUES / ends.length)
      .flatMap((start) => ends.map((end) => start + separator + end))
      .filter((word) => word.length < 4096),
  )
}

function withWildcards(word: string): string {
  return word.replace(/'([^']*)'/g, (_, text: string) => pattern(text))
}
