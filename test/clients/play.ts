import { expect } from 'vitest'
import { runClient } from '../rig/index.ts'
import { sandbox } from '../support/index.ts'

export async function wired(...ids) {
  const box = sandbox()
  await box.init(...ids)
  return box
}

/** Runs one session of a real client in the sandbox's project. */
export async function play(box, id, steps, { mayFail = false, ...options } = {}) {
  const session = { home: box.home, cwd: box.project, prompt: 'Go.', steps, ...options }
  const run = await runClient(id, session)
  if (!mayFail) expect(run.exitCode, run.stderr).toBe(0)
  return run
}
