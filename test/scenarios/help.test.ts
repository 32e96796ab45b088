import { spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { analyse } from '../../src/shell/index.ts'
import { sandbox } from '../support/index.ts'
import { unknownWords, usageOf, withAllBelow } from '../support/usage.ts'

test('every command has examples in its help, which use only what exists', async () => {
  const belay = await usageOf(sandbox())
  const usages = withAllBelow(belay)
  expect(usages.length).toBeGreaterThan(50)
  for (const { path, examples } of usages) {
    expect(examples, path.join(' ')).not.toEqual([])
    for (const line of examples) {
      expect(line).toContain(['belay', ...path].join(' '))
      const { args } = analyse(line, { cwd: '/', home: '/' }).find((it) => it.program === 'belay')
      expect(unknownWords(belay, args), line).toEqual([])
    }
  }
})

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
    ['belay memory s', ['search', 'show', 'supersede']],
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
