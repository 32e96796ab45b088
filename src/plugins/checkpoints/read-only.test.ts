import { expect, test } from 'vitest'
import { sampleEvent } from '../../core/sample.ts'
import { parseCommands } from '../../shell/tool.ts'
import { mayWrite } from './read-only.ts'

function writes(command) {
  const { tool } = sampleEvent('pre-tool', { command })
  return mayWrite({ ...tool, commands: parseCommands(command, '/app', [], {}) })
}

test.each([
  'git status --short && git diff --stat | tail -n 5',
  'cd src; rg -n TODO 2>/dev/null | sort | uniq -c',
  "sed -n '10,40p' a.ts",
  'for f in *.ts; do wc -l "$f"; done',
  'find . -name "*.ts" | xargs grep -l cart',
  'git branch --show-current; git stash list',
  'test -f a.ts && echo yes',
  '/bin/ls src',
  'Get-ChildItem src | Select-Object -First 5; Get-Content a.ts',
])('%s only reads', (command) => {
  expect(writes(command)).toBe(false)
})

test.each([
  'cat a > b',
  '> empty.txt',
  'echo $(make)',
  'sed -i s/a/b/ a.ts',
  'sed -n 1p a.ts -i',
  "sed 'w out' a.ts",
  'sort -o a.txt a.txt',
  'uniq a.txt b.txt',
  'find . -delete',
  'awk \'{ print > "out" }\' a.txt',
  'git diff --output=patch',
  'git branch -D topic',
  'git stash',
  'ls | xargs rm',
  'bash tidy.sh',
  './test',
  'bin/test -f a',
  './ls',
  'Get-ChildItem | Remove-Item',
  'Get-Item a | ForEach-Object { $_.MoveTo("b") }',
  '$RUNNER build',
])('%s may write', (command) => {
  expect(writes(command)).toBe(true)
})
