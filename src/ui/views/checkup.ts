import { execFile } from 'node:child_process'
import { UserError } from '../../core/errors.ts'
import type { Health } from '../../doctor/index.ts'
import { builtFile } from '../../system/package.ts'

const LONGEST_MS = 120_000

let running: Promise<Health> | undefined

/** Runs `belay doctor` in a process of its own, where its slow checks hold up no other view. */
export function checkup(): Promise<Health> {
  running ??= runDoctor().finally(() => {
    running = undefined
  })
  return running
}

function runDoctor(): Promise<Health> {
  const args = [builtFile('belay.cjs'), 'doctor', '--json']
  return new Promise<string>((done, fail) => {
    // It exits with 1 when it finds a problem, so only its output tells whether it worked.
    execFile(process.execPath, args, { timeout: LONGEST_MS }, (_, stdout, stderr) => {
      if (stdout) done(stdout)
      else fail(new UserError(stderr || 'The check did not finish. Run `belay doctor`.'))
    })
  }).then(JSON.parse)
}
