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

/** Saves a hook that notes every event of these names, and returns a way to read the notes. */
export function watch(box, names) {
  const log = box.write('events', '')
  const note = `(event) => appendFileSync(${JSON.stringify(log)}, JSON.stringify(event) + '\\n')`
  const hooks = names.map((name) => `'${name}': ${note}`)
  box.hook('watch', `{ ${hooks.join(', ')} }`, "import { appendFileSync } from 'node:fs'")
  return () => box.read(log).split('\n').filter(Boolean).map(JSON.parse)
}
