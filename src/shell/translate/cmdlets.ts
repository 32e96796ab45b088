// What PowerShell's own commands do, as POSIX commands.
import { asPath, group, identifier, literal, named } from './posix.ts'

export interface Argument {
  source: string
  /** Its value as POSIX words. A list has several. */
  items: string[]
  /** The code of a script block. */
  block?: string
}

const ALIASES: Record<string, string> = {
  'remove-item': 'ri rm rmdir rd del erase',
  'get-childitem': 'gci ls dir',
  'get-item': 'gi',
  'get-content': 'gc cat type',
  'clear-content': 'clc',
  'add-content': 'ac',
  'new-item': 'ni',
  'copy-item': 'cpi cp copy',
  'move-item': 'mi mv move',
  'set-location': 'sl cd chdir',
  'push-location': 'pushd',
  'pop-location': 'popd',
  'get-location': 'gl pwd',
  'write-output': 'echo write',
  'select-string': 'sls',
  'select-object': 'select',
  'sort-object': 'sort',
  'measure-object': 'measure',
  'where-object': 'where ?',
  'foreach-object': 'foreach %',
  'format-table': 'ft',
  'format-list': 'fl',
  'invoke-expression': 'iex',
  'invoke-command': 'icm',
  'invoke-webrequest': 'iwr',
  'invoke-restmethod': 'irm',
  'start-process': 'saps start',
}
const CMDLET_OF = new Map(
  Object.entries(ALIASES).flatMap(([name, all]) => all.split(' ').map((alias) => [alias, name])),
)

/** A parameter may be shortened to its first letters. Of several that fit, the first counts. */
const SWITCHES = `recurse force whatif confirm verbose file directory hidden raw append wait
  nonewline nonewwindow passthru noclobber simplematch casesensitive quiet list notmatch rf fr`
const VALUED = `path literalpath filepath filter include exclude destination value pattern
  argumentlist childpath computername command query uri method driveletter`
const PARAMETERS = `${SWITCHES} ${VALUED}`.split(/\s+/)
const IS_SWITCH = new Set(SWITCHES.split(/\s+/))
const OTHER_DRIVE = /^'*(?:env|variable|alias|function|hk\w+|cert):/i

/** A cmdlet's arguments, by parameter. */
class Call {
  readonly isPiped: boolean
  readonly blocks: string[]
  private readonly given = new Map<string, string[]>()
  private readonly positional: string[][] = []

  constructor(args: readonly Argument[], isPiped: boolean) {
    this.isPiped = isPiped
    this.blocks = args.flatMap(({ block }) => block ?? [])
    let awaiting: string | undefined
    for (const { source, items } of args) {
      const [, written, colon] = /^--?([a-z]+)(:?)$/.exec(source.toLowerCase()) ?? []
      if (written) {
        const name = PARAMETERS.find((each) => each.startsWith(written)) ?? written
        this.given.set(name, [])
        awaiting = colon || !IS_SWITCH.has(name) ? name : undefined
      } else {
        if (awaiting) this.given.set(awaiting, items)
        else this.positional.push(items)
        awaiting = undefined
      }
    }
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.given.has(name) && this.given.get(name)?.[0] !== 'false')
  }

  named(name: string): string[] {
    return this.given.get(name) ?? []
  }

  /** The parameter's value, or else the next argument that has no name. */
  take(...names: string[]): string[] {
    const name = names.find((each) => this.given.has(each))
    return name ? this.named(name) : (this.positional.shift() ?? [])
  }

  rest(): string[] {
    return this.positional.splice(0).flat()
  }

  paths(): string[] {
    return this.take('path', 'literalpath', 'filepath').map(asPath)
  }
}

type Rewrite = (call: Call) => (string | string[])[]

const onPaths = (program: string): Rewrite => {
  return (call) => [program, call.paths()]
}
const as = (program: string): Rewrite => {
  return () => [program]
}
const print: Rewrite = (call) => (call.isPiped ? ['cat'] : ['echo', call.rest()])
const request: Rewrite = (call) => ['curl -X', call.named('method')[0] ?? 'GET', call.take('uri')]

const REWRITES: Record<string, Rewrite> = {
  'remove-item': remove,
  'get-childitem': list,
  'get-item': onPaths('ls -d'),
  'test-path': onPaths('test -e'),
  'resolve-path': onPaths('realpath'),
  'split-path': (call) => [call.has('leaf') ? 'basename' : 'dirname', call.paths()],
  'join-path': (call) => [
    'echo',
    [call.paths(), call.take('childpath'), call.rest()].flat().join('/'),
  ],
  'get-content': onPaths('cat'),
  'select-string': (call) => ['grep -iE', call.take('pattern').slice(0, 1), call.paths()],
  'clear-content': onPaths('truncate -s 0'),
  'set-content': (call) => write(call, '>'),
  'add-content': (call) => write(call, '>>'),
  'out-file': (call) => write(call, call.has('append', 'noclobber') ? '>>' : '>'),
  'new-item': create,
  'copy-item': (call) => ['cp -r', call.paths(), call.take('destination').map(asPath)],
  'move-item': (call) => {
    return [call.has('force') ? 'mv' : 'mv -n', call.paths(), call.take('destination').map(asPath)]
  },
  'set-location': onPaths('cd'),
  'push-location': onPaths('pushd'),
  'pop-location': as('popd'),
  'get-location': as('pwd'),
  'get-date': as('date'),
  'get-command': as('which'),
  'get-process': as('ps'),
  'start-sleep': as('sleep'),
  'write-output': print,
  'write-host': print,
  'select-object': (call) => ['head', ...call.blocks.map((block) => `"$(${block})"`)],
  'sort-object': (call) => ['sort', ...call.blocks.map((block) => `"$(${block})"`)],
  'where-object': (call) => ['grep', `"$(${call.blocks[0] ?? ':'})"`],
  'measure-object': as('wc'),
  'format-table': as('cat'),
  'format-list': as('cat'),
  'out-string': as('cat'),
  'out-null': as('cat >/dev/null'),
  'invoke-expression': (call) => ['pwsh -Command', call.isPiped ? '-' : call.take('command')],
  'invoke-command': invoke,
  'start-process': (call) => ['eval', call.paths(), call.take('argumentlist')],
  'invoke-webrequest': request,
  'invoke-restmethod': request,
  'invoke-sqlcmd': (call) => ['sqlcmd -Q', call.take('query')],
  'format-volume': (call) => [`mkfs /dev/disk/${identifier(call.take('driveletter').join(''))}`],
  'clear-disk': (call) => [`mkfs /dev/disk/${identifier(call.take('number').join(''))}`],
  'stop-computer': as('poweroff'),
  'restart-computer': as('reboot'),
}

/** The full name, in lower case. */
export function cmdletOf(written: string): string {
  const name = written.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, '')
  return CMDLET_OF.get(name) ?? name
}

/** Nothing for a program, or for a cmdlet that is not known here. */
export function fromCmdlet(name: string, args: Argument[], isPiped: boolean): string | undefined {
  if (!Object.hasOwn(REWRITES, name)) return undefined
  const call = new Call(args, isPiped)
  return call.has('whatif') ? ':' : REWRITES[name]?.(call).flat().join(' ')
}

/** The tests of `find` for a `Where-Object` that compares only names. */
export function nameTest(condition: string): string | undefined {
  const comparison =
    /(?:\$_\.)?\b(name|fullname|extension)\s+-(not|n(?=e))?(like|eq|e|in|match)\s+(?:@?\()?((?:(?:'[^']*'|"[^"]*"|[\w*.]+)(?:\s*,\s*)?){1,50})/gi
  const tests = [...condition.matchAll(comparison)].map(([, field = '', not, how, list = '']) => {
    const isMatch = how?.toLowerCase() === 'match'
    const texts = list.replace(/['"]/g, '').split(isMatch ? '|' : /\s*,\s*/)
    const prefix = /^ext/i.test(field) ? '*' : ''
    const patterns = texts.map((text) =>
      literal(asPath(isMatch ? asWildcard(text) : prefix + text)),
    )
    const test = named(patterns)
    return `${not ? "'!' " : ''}${/^full/i.test(field) ? test.replaceAll('-iname', '-ipath') : test}`
  })
  if (tests.length === 0) return undefined
  return `'(' ${tests.join(/\s-or\s/i.test(condition) ? ' -o ' : ' ')} ')'`
}

function asWildcard(regex: string): string {
  const text = regex.replace(/\.[*+]/g, '*').replace(/\\(.)|[()]/g, '$1')
  // It matches anywhere in a name, unless it is anchored.
  return `*${text}*`.replace(/^\*\^|\$\*$/g, '')
}

function remove(call: Call): ReturnType<Rewrite> {
  const paths = [...call.paths(), ...call.rest().map(asPath)]
  if (paths.some((path) => OTHER_DRIVE.test(path))) return ['unset', paths]
  const rm = call.has('recurse', 'rf', 'fr') ? 'rm -r' : 'rm'
  if (paths.length === 0 && call.isPiped) return ['xargs', rm]
  if (!call.has('filter', 'include', 'exclude')) return [rm, paths]
  return [...find(paths, call.named('filter'), call), '| xargs', rm]
}

function list(call: Call): ReturnType<Rewrite> {
  const paths = call.paths()
  if (/^'*env:/i.test(paths[0] ?? '')) return ['printenv', paths.join('').replace(/env:\/?/i, '')]
  return find(paths, call.take('filter'), call)
}

/** A path with a wildcard names the items themselves, and any other the folder that holds them. */
function find(paths: string[], filter: string[], call: Call): ReturnType<Rewrite> {
  const depth = paths.some((path) => /[*?]/.test(path)) ? 0 : 1
  // These are patterns for `find`, which the shell must leave alone.
  const test = (words: string[]): string =>
    named(words.map((word) => word.replace(/[*?]/g, '"$&"')))
  const [include, exclude] = [[...filter, ...call.named('include')], call.named('exclude')]
  return [
    'find',
    paths.length > 0 ? paths : '.',
    `-mindepth ${depth}`,
    call.has('recurse') ? [] : `-maxdepth ${depth}`,
    call.has('force', 'hidden') ? [] : "'!' -path '*/.git' '!' -path '*/.git/*'",
    call.has('file') ? '-type f' : [],
    call.has('directory') ? '-type d' : [],
    include.length > 0 ? test(include) : [],
    exclude.length > 0 ? `'!' ${test(exclude)}` : [],
  ]
}

function write(call: Call, operator: string): ReturnType<Rewrite> {
  const targets = call.paths().map((path) => operator + path)
  return [call.isPiped ? 'cat' : ['echo', ...call.take('value')], targets]
}

function create(call: Call): ReturnType<Rewrite> {
  const path = [...call.paths(), ...call.named('name')].join('/')
  const [type = 'file'] = [...call.named('itemtype'), ...call.named('type')]
  if (!/^'*f/i.test(type)) return ['mkdir -p', path]
  return ['echo', call.named('value'), call.has('force') ? '>' : '>>', path]
}

function invoke(call: Call): ReturnType<Rewrite> {
  const code = group(call.blocks.join('\n'))
  return call.has('computername', 'session') ? ['ssh remote', literal(code)] : [code]
}
