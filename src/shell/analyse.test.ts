import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { quote } from '../system/quote.ts'
import { analyse } from './index.ts'

const run = (line) =>
  analyse(line, { cwd: '/p', home: '/h', wrappers: ['with-env', 'my tool run'] })
const lines = (line) => run(line).map(({ program, args }) => [program, ...args].join(' '))

test.each([
  ['a && b || c; d | e &', ['a', 'b', 'c', 'd', 'e']],
  ['if a; then b; elif c; then d; else e; fi', ['a', 'b', 'c', 'd', 'e']],
  ['case $(a) in x) b;; esac; while c; do d; done', ['a', 'b', 'c', 'd']],
  ['for d in a b; do rm "$d"; done', ['rm a', 'rm b']],
  ['f() { rm "$@"; }; f a b', ['f a b', 'rm a b']],
  ['X=$(a) b "$(c)" <(d); [[ $(e) ]]; (( $(f) ))', ['c', 'd', 'a', 'b $(c) <(d)', 'e', 'f']],
  ['cat <<E\nrm a\n$(b)\nE', ['b', 'cat']],
  ["cat <<'E'\n$(b)\nE", ['cat']],
  ['cat <<E | bash\nrm a\nE', ['cat', 'bash', 'rm a']],
  ['echo "rm a" | sudo sh', ['echo rm a', 'sh', 'rm a']],
  ['ssh host <<E\nrm a\nE', ['ssh host', 'rm a']],
  ['bash -euo pipefail -c \'rm "$1"\' _ a', ['rm a']],
  ['eval "rm a"; su me -c "rm b"; trap "rm c" EXIT', ['rm a', 'rm b', 'trap rm c EXIT', 'rm c']],
  ['git commit -m "$(cat <<\'E\'\nrm a\nE\n)"', ['cat', 'git commit -m rm a']],
  ['env; command -v rm; docker ps', ['env', 'command -v rm', 'docker ps']],
  ['npx -y prisma@5 db; python3 -m pip list', ['prisma db', 'pip list']],
  ['rm {a,b{1..2}}/x ~/y "~" \\~', ['rm a/x b1/x b2/x /h/y ~ ~']],
  ['C="rm -r"; A=(a b); $C "${A[@]}" ${D:-d} $TMPDIR', ['rm -r a b d /tmp']],
  ['T=$(mktemp -d); rm $T $(pwd)', ['mktemp -d', 'pwd', 'rm /tmp/tmp.XXXXXXXXXX /p']],
  ['(X=a); X=b c; rm $X', ['c', 'rm $X']],
  ['rm a\n)\nrm b', ['rm a', 'rm b']],
  ['echo "rm a" # rm b', ['echo rm a']],
])('%j runs %j', (line, expected) => {
  expect(lines(line)).toEqual(expected)
})

test.each([
  ['cd a && (cd b); { cd c; }; x', { cwd: '/p/a/c' }],
  ['pushd a; popd; cd b | y; x', { cwd: '/p' }],
  ['cd a || x', { cwd: '/p' }],
  ['cd a || exit; x', { cwd: '/p/a' }],
  ['git -C a -c k=v -C b status', { cwd: '/p/a/b', args: ['status'] }],
  ['x *.a "*.b" $Y', { globs: [0], unknown: [2] }],
  ['for f in *.a; do x "$f"; done', { args: ['*.a'], globs: [0] }],
  ['X=a; if b; then X=c; fi; x $X', { unknown: [0] }],
  ['export A=1; B=2 env C=3 x', { env: { A: '1', B: '2', C: '3' } }],
  ['x <a >b 2>>c', { reads: ['/p/a'], writes: ['/p/b', '/p/c'], truncates: ['/p/b'] }],
  ['> a', { program: '', truncates: ['/p/a'], output: 'file' }],
  ['echo a | x', { input: 'a\n' }],
  ['find . -exec rm {} +', { program: 'rm', via: ['find'], unknown: [0] }],
  ['a | xargs -I% sh -c "rm %"', { args: ['%'], unknown: [0] }],
  ['sudo docker exec -w /a c x', { via: ['sudo', 'docker exec'], isRemote: true, cwd: '/a' }],
])('the last command of %j has %j', (line, expected) => {
  expect(run(line).at(-1)).toMatchObject(expected)
})

test.each([
  ['a | xargs rm', [{ output: 'pipe', into: 1 }, { unknown: [0] }]],
  ['a | b $(c)', [{ into: 2 }, { output: 'captured', into: 2 }, { output: 'terminal' }]],
  [
    'ssh h a > b',
    [
      { isRemote: false, writes: ['/p/b'] },
      { isRemote: true, output: 'file' },
    ],
  ],
])('%j connects its commands', (line, expected) => {
  expect(run(line)).toMatchObject(expected)
})

describe('past a bound', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; }`)
  test.each([
    ['subshells', `${'( '.repeat(5000)}rm -rf /${' )'.repeat(5000)}`],
    ['substitutions', `${'a $('.repeat(2000)}rm -rf /${')'.repeat(2000)}`],
    ['evals', `${'eval '.repeat(5000)}rm -rf /`],
    ['wrappers', `${'sudo ssh h '.repeat(5000)}rm -rf /`],
    ['finds', `${'find -exec '.repeat(5000)}rm -rf /`],
    ['calls', `${doubling.join(';')}; f40() { rm -rf /; }; f0`],
    ['recursion', 'f() { f | f; }; f; a=\'eval "$a"; eval "$a"\'; eval "$a"; rm -rf /'],
    ['loops', `${'for a in {1..99}; do '.repeat(9)}b${'; done'.repeat(9)}; rm -rf /`],
    ['braces', `a ${'{a,b}'.repeat(99)} {1..99999999999}; rm -rf /`],
    ['values', `a=b; ${'a=$a$a; '.repeat(99)}rm -rf /`],
  ])('nothing is hidden by %s', (_, line) => {
    expect(lines(line)).toContain('rm -rf /')
  })

  test('a 10 MB heredoc is text', () => {
    expect(lines(`cat <<'E'\n${'rm -rf /a\n'.repeat(1e6)}E\nls`)).toEqual(['cat', 'ls'])
  })

  test('a script of 5,000 commands is read exactly', () => {
    const numbers = Array.from({ length: 5000 }, (_, n) => n)
    const script = numbers.map((n) => `V${n}=${n}; a $V${n}`).join('\n')
    expect(lines(script)).toEqual(numbers.map((n) => `a ${n}`))
  })
})

test('no input crashes it, and every `into` names a command', () => {
  const tokens = [
    ...' \n;&|(){}<>"\'`\\$*[]~=#,',
    ...['$(', '${', '$((', '<<E\n', '\nE\n', '[[ ', ':-', 'a', 'f()', 'for a in ', 'do ', 'done'],
    ...['if ', 'then ', 'case ', 'eval ', 'sh -c ', 'sudo ', 'xargs ', 'cd ', 'echo ', 'export '],
  ]
  const line = fc.string({ unit: fc.constantFrom(...tokens), maxLength: 40, size: 'max' })
  const property = fc.property(line, (text) => {
    const commands = run(text)
    for (const { into } of commands) expect(into ?? 0).toBeLessThan(commands.length)
  })
  fc.assert(property, { numRuns: 3000 })
})

test('wrapping changes no program or argument', () => {
  const prefixes = `sudo -u me, doas, env A=1, timeout -s KILL 5, nice -n 5, nohup, command, exec,
    stdbuf -oL, flock /l, npx -y, pnpm -F a exec, bundle exec, uv run --with a, conda run -n a,
    dotenv -e a --, direnv exec ., mise exec node@20 --, op run --, aws-vault exec a --, with-env,
    my tool run, docker run --rm -v a:b c, docker compose -f a exec -T b, kubectl -n a exec b --`
  const wrap = fc.oneof(
    fc.constantFrom(...prefixes.split(/,\s+/)).map((prefix) => (line) => `${prefix} ${line}`),
    fc
      .constantFrom('bash -lc', 'eval', 'ssh -p 1 h', 'su -c', 'watch -n 1', 'heroku run -a b')
      .map((prefix) => (line) => `${prefix} ${quote(line)}`),
  )
  const property = fc.property(
    fc.array(fc.string()),
    fc.array(wrap, { maxLength: 4 }),
    (args, all) => {
      const line = all.reduce((inner, each) => each(inner), ['rm', ...args.map(quote)].join(' '))
      expect(run(line)).toMatchObject([{ program: 'rm', args }])
    },
  )
  fc.assert(property, { numRuns: 500 })
})

test('every line of the guard corpus has a command', () => {
  const rows = readFileSync('bench/data/guard-commands.jsonl', 'utf8').trim().split('\n')
  const commands = rows.map((row) => JSON.parse(row).command)
  expect(commands.filter((line) => run(line).length === 0 && !line.startsWith('#'))).toEqual([])
})
