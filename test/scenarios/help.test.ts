import { spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { analyse } from '../../src/shell/index.ts'
import { sandbox } from '../support/index.ts'

/** Each command's help, by its words, found as a user would find them. */
async function helpsUnder(box, path) {
  const { stdout } = await box.belay([...path, '--help'])
  const names = [...stdout.matchAll(/^ {2}([a-z][a-z-]*)(?: [[<]\S+)* {2,}\S/gm)].map(([, name]) => name)
  const operands = stdout.match(/^Arguments:\n(?: .*\n)*/m)?.[0] ?? ''
  const below = names.filter((name) => name !== 'help' && !operands.includes(`  ${name} `))
  const helps = [[path, stdout]]
  for (const name of below) helps.push(...(await helpsUnder(box, [...path, name])))
  return helps
}

test('every command has examples in its help, with options that exist', async () => {
  const helps = await helpsUnder(sandbox(), [])
  expect(helps.length).toBeGreaterThan(50)
  for (const [path, help] of helps) {
    const examples = [...help.matchAll(/^ {2}\$ (belay .*)$/gm)].map(([, line]) => line)
    expect(examples.length, path.join(' ')).toBeGreaterThan(0)
    for (const line of examples) {
      expect(line).toContain(['belay', ...path].join(' '))
      const { args } = analyse(line, { cwd: '/', home: '/' }).find((it) => it.program === 'belay')
      const [words, text] = helps.findLast(([each]) => each.every((word, at) => word === args[at]))
      const options = text.match(/^Options:\n(?: .*\n)*/m)[0]
      const own = words[0] === 'launch' ? [] : args.filter((arg) => /^--\w/.test(arg))
      for (const option of own) expect(options, line).toContain(option)
    }
  }
}, 120_000)

test.each([
  ['memroy', 'memory'],
  ['memory serch x', 'search'],
  ['log verfy', 'verify'],
  ['log --folow', '--follow'],
  ['sync stats', 'status'],
  ['fire pretool', 'pre-tool'],
  ['init --host codx', 'codex'],
])('`belay %s` suggests %s', async (line, meant) => {
  const { stderr, exitCode } = await sandbox().belay(line.split(' '))
  expect(stderr).toContain(`Did you mean ${meant}?`)
  expect(exitCode).toBe(1)
})

/** A sandbox with `belay` on its PATH. */
function withCommand() {
  const box = sandbox()
  chmodSync(box.write('bin/belay', `#!/bin/sh\n'${process.execPath}' '${box.cli}' "$@"`), 0o755)
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`
  return box
}

const has = (name) => spawnSync('/bin/sh', ['-c', `command -v ${name}`]).status === 0

describe.each([
  [
    'bash',
    (line) => `source <(belay completion bash)
      read -ra COMP_WORDS <<< '${line}'; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _belay; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  [
    'zsh',
    (line) => `compdef() { :; }; _describe() { print -l -- \${(P)2}; }
      source <(belay completion zsh); words=(${line}); CURRENT=$#words; _belay`,
  ],
  ['fish', (line) => `belay completion fish | source; complete -C '${line}'`],
])('%s', (shell, script) => {
  test.runIf(has(shell)).each([
    ['belay me', ['memory']],
    ['belay memory s', ['search', 'show']],
    ['belay log --fo', ['--follow']],
    ['belay fire pre-tool --kind ex', ['execute']],
  ])('completes `%s`', async (line, expected) => {
    const { stdout } = await withCommand().run([shell, '-c', script(line)])
    expect(stdout.match(/^[\w-]+/gm)).toEqual(expected)
  })
})

test.runIf(has('script'))('only a terminal gets colour, and not with NO_COLOR', async () => {
  const box = withCommand()
  const ESCAPE = '\u001b['
  const inTerminal = ['script', '--quiet', '--command', 'belay explain ls', '/dev/null']
  const TERM = 'xterm-256color'
  expect((await box.run(inTerminal, { env: { TERM } })).stdout).toContain(ESCAPE)
  expect((await box.run(inTerminal, { env: { TERM, NO_COLOR: '1' } })).stdout).not.toContain(ESCAPE)
  expect((await box.belay(['explain', 'ls'], { env: { TERM } })).stdout).not.toContain(ESCAPE)
})
