import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { isOff } from '../../config/switches.ts'
import { UserError } from '../../core/errors.ts'
import { describeReport, explainVerdict } from '../../core/outcome.ts'
import { sampleEvent } from '../../core/sample.ts'
import { HOSTS } from '../../hosts/index.ts'
import { allowedOverlays } from '../../overlays/allowed.ts'
import { findProgram } from '../../overlays/machine.ts'
import { rooted } from '../../overlays/overlay-step.ts'
import { type Environment, sessionEnvironment } from '../../overlays/spec/environment.ts'
import { projectIdOf } from '../../projects/index.ts'
import { normalizeEnvironment } from '../../runtime/request.ts'
import { runEvent } from '../../runtime/run-event.ts'
import { tidyReport } from '../../store/log.ts'
import { currentHome } from '../../system/home.ts'
import { command, currentPlace } from '../../terminal/command.ts'
import { runInForeground } from '../../terminal/foreground.ts'
import { warn } from '../../terminal/output.ts'

const CAPABILITIES = { 'pre-env': { native: [], effects: ['env', 'message'] } } as const

export const launch = command(
  'launch <program> [args...]',
  'Start a program, usually an agent, with the variables that pre-env hooks and overlays give',
  `launch -- ${HOSTS[0].install.program} --help`,
).action(async (program: string, args: string[]) => {
  // Found first, so that no hook's PATH decides which program it is.
  const file =
    basename(program) === program
      ? findProgram([program, `${program}.exe`], process.env.PATH ?? '')
      : program
  if (!file) throw new UserError(`${program} is not on PATH.`)
  await runInForeground(file, args, await environmentFor(program))
})

async function environmentFor(program: string): Promise<Environment> {
  const home = currentHome()
  const place = currentPlace()
  const host = HOSTS.find((each) => each.install.program === basename(program))?.id ?? 'unknown'
  const id = randomUUID()
  const event = sampleEvent('pre-env', {
    ...place,
    projectId: await projectIdOf(home, place),
    id,
    host,
    session: id,
    attended: Boolean(process.stdin.isTTY),
  })
  const { outcome, off } = await runEvent(home, event, {
    capabilities: CAPABILITIES,
    env: normalizeEnvironment(process.env),
    dryRun: false,
  })
  const { verdict, reports, messages, env } = outcome

  for (const report of reports) warn(`belay: ${tidyReport(describeReport(report, 'pre-env'))}`)
  for (const { source, text } of messages) warn(`${source}: ${text}`)
  if (verdict) {
    throw new UserError(
      `${program} was not started (hook-refused). ${tidyReport(explainVerdict(verdict, reports))}`,
    )
  }
  const overlays = allowedOverlays(home).filter(({ identity }) => !isOff(off, identity))
  return sessionEnvironment(
    process.env as Environment,
    overlays.flatMap((each) => rooted(home, each) ?? []),
    env,
  )
}
