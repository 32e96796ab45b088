import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { contextOf, lossBy } from '../../../../test/support/guard-context.ts'
import { Sandbox } from '../../../../test/support/sandbox.ts'
import { REMOTE } from './remote.ts'

/**
 * Git before 2.45 has no reftables. There the `HEAD` file gets a reftable repository's text, and a
 * wrapper points git at a copy that holds the true refs.
 */
function reftableRepository(branch) {
  const box = new Sandbox('')
  onTestFinished(() => rmSync(box.root, { recursive: true }))
  box.git(box.project, 'checkout', '-B', branch)
  box.env.PATH = process.env.PATH
  try {
    rmSync(join(box.project, '.git/logs'), { recursive: true })
    box.git(box.project, 'refs', 'migrate', '--ref-format=reftable')
  } catch {
    const git = execFileSync('/bin/sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
    const copy = join(box.home, 'copy.git')
    cpSync(join(box.project, '.git'), copy, { recursive: true })
    box.write('project/.git/HEAD', 'ref: refs/heads/.invalid\n')
    chmodSync(box.write('bin/git', `#!/bin/sh\nGIT_DIR='${copy}' exec '${git}' "$@"\n`), 0o755)
    box.env.PATH = join(box.home, 'bin')
  }
  box.write('.belay/installation.json', JSON.stringify({ path: box.env.PATH, wires: {} }))
  expect(box.read('project/.git/HEAD')).toBe('ref: refs/heads/.invalid\n')
  return box
}

test('in a reftable repository, a forced push is judged by the real branch', async () => {
  const push = (box) => lossBy(REMOTE, contextOf('git push --force', box.home))
  expect(await push(reftableRepository('main'))).toContain('the shared branch main')
  expect(await push(reftableRepository('my-fix'))).toBeUndefined()
})

test('it is stopped when git cannot read the branch', async () => {
  const box = reftableRepository('my-fix')
  box.write('.belay/installation.json', JSON.stringify({ path: box.root, wires: {} }))
  expect(await lossBy(REMOTE, contextOf('git push --force', box.home))).toContain('could not say')
})
