import fc from 'fast-check'
import { expect, test } from 'vitest'
import { quote } from '../system/quote.ts'
import { analyse } from './index.ts'
import { HIDDEN_CODE } from './record.ts'
import { parseCommands } from './tool.ts'

const run = (line, shell) => analyse(line, { cwd: '/p', home: '/h', shell })
const asProgram = (code) => run(`python3 -c ${quote(`import subprocess\n${code}`)}`)

test.each([
  [`tool 'it''s' "a ""b"" \`$c" a\` b`, ["it's", 'a "b" $c', 'a b']],
  ['$a = "x y"; tool $A "${a}z" "$($a)!"', ['x y', 'x yz', 'x y!']],
  ['tool a,b `\n c <# d #> e # f', ['a', 'b', 'c', 'e']],
  ["tool ('a' + 'b') '$(c)' 'd;e'", ['ab', '$(c)', 'd;e']],
  ['tool --format=%h HEAD~1 a.b C:\\d\\e', ['--format=%h', 'HEAD~1', 'a.b', 'C:\\d\\e']],
])('PowerShell gives %j the arguments %j', (line, args) => {
  expect(run(line, 'powershell').at(-1)).toMatchObject({ program: 'tool', args })
})

test("the tool's name says that a line is PowerShell", () => {
  expect(parseCommands('del a\\b', '/p', [], {}, 'PowerShell')).toMatchObject([
    { program: 'rm', args: ['a/b'] },
  ])
})

test("only a program outside the system's folders has a path", () => {
  const paths = run('./ls; sudo bin/git log; /usr/bin/ls; ls').map(({ path }) => path)
  expect(paths).toEqual(['./ls', 'bin/git', undefined, undefined])
})

test.each([
  ['PowerShell', () => run(`${'& { '.repeat(5000)}rm a`, 'powershell')],
  ['cmd', () => run(`${'( '.repeat(5000)}del a`, 'cmd')],
  ['a program', () => asProgram(`${'f('.repeat(5000)}os.remove('a')`)],
  ['unknown wrappers', () => run(`${'a sudo '.repeat(5000)}rm -rf a`)],
])('too deep a nesting in %s is marked', (_, commands) => {
  expect(commands()).toContainEqual(
    expect.objectContaining({ program: HIDDEN_CODE, isApproximate: true }),
  )
})

test('no input crashes the other readers', () => {
  const tokens = [
    ...' \n;&|(){}<>"\'`\\$*[]~=#,.%@^:+/a',
    ...['$a', '@(', "@'\n", '<#', '::', '-Path ', 'rm ', 'gci ', 'if ', 'foreach ', 'function '],
    ...['param', 'for ', ' in ', ' do ', 'set ', 'del ', 'os.remove(', '.each', 'Path(', 'iex '],
  ]
  const code = fc.string({ unit: fc.constantFrom(...tokens), maxLength: 30, size: 'max' })
  const property = fc.property(code, (text) => {
    for (const commands of [run(text, 'powershell'), run(text, 'cmd'), asProgram(text)]) {
      for (const { into } of commands) expect(into ?? 0).toBeLessThanOrEqual(commands.length)
    }
  })
  fc.assert(property, { numRuns: 2000 })
})
