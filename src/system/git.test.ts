import { chmodSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Sandbox } from '../../test/support/sandbox.ts'
import { runGit } from './git.ts'

function sandbox() {
  const box = new Sandbox('')
  onTestFinished(() => rmSync(box.root, { recursive: true }))
  return box
}

test('a repository cannot make git run its hooks or its file monitor', async () => {
  const box = sandbox()
  const mark = join(box.home, 'ran')
  const script = box.write('project/.git/hooks/post-checkout', `#!/bin/sh\ntouch ${mark}\n`)
  chmodSync(script, 0o755)
  box.git(box.project, 'config', 'core.fsmonitor', script)

  await runGit(box.project, ['status'], box)
  await runGit(box.project, ['checkout', '-b', 'side'], box)
  expect(existsSync(mark)).toBe(false)
  box.git(box.project, 'checkout', 'main')
  expect(existsSync(mark)).toBe(true)
})

test('a remote is reached only when that is asked for', async () => {
  const box = sandbox()
  const args = ['ls-remote', `file://${box.project}`]
  await expect(runGit(box.home, args, box)).rejects.toThrow('not allowed')
  expect(await runGit(box.home, args, { env: box.env, network: true })).toContain('heads/main')
})

test('a failure has an exit code only if git ran to its end', async () => {
  const box = sandbox()
  await expect(runGit(box.home, ['status'], box)).rejects.toMatchObject({ exitCode: 128 })

  chmodSync(box.write('bin/git', '#!/bin/sh\nexec /bin/sleep 600\n'), 0o755)
  const slow = { env: { PATH: join(box.home, 'bin') }, timeoutMs: 20 }
  await expect(runGit(box.project, ['status'], slow)).rejects.toMatchObject({
    message: 'no answer in 20 ms',
    exitCode: undefined,
  })
})
