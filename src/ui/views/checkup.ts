import { execFile } from 'node:child_process'
import { UserError } from '../../core/errors.ts'
import type { Health } from '../../doctor/index.ts'
import { describeProject } from '../../projects/list.ts'
import { builtFile } from '../../system/package.ts'
import { type PageContext, sharedIdOf } from '../context.ts'
import type { Input } from '../inputs.ts'

const LONGEST_MS = 120_000

/** By the folder that each runs in. */
const running = new Map<string, Promise<Health>>()

/** Runs `belay doctor` in a process of its own, where its slow checks hold up no other view. */
export function checkup(
  { home, projectId }: PageContext,
  { project }: Input<'checkup'>,
): Promise<Health> {
  const isCurrent = sharedIdOf(home, project) === sharedIdOf(home, projectId)
  const folder = isCurrent ? process.cwd() : describeProject(home, project).folders[0]
  if (!folder) throw new UserError('No folder of this project is left, so it cannot be checked.')
  const check = running.get(folder) ?? runDoctor(folder).finally(() => running.delete(folder))
  running.set(folder, check)
  return check
}

function runDoctor(cwd: string): Promise<Health> {
  const args = [builtFile('belay.cjs'), 'doctor', '--json']
  return new Promise<string>((done, fail) => {
    // It exits with 1 when it finds a problem, so only its output tells whether it worked.
    execFile(process.execPath, args, { cwd, timeout: LONGEST_MS }, (_, stdout, stderr) => {
      if (stdout) done(stdout)
      else fail(new UserError(stderr || 'The check did not finish. Run `belay doctor`.'))
    })
  }).then(JSON.parse)
}
