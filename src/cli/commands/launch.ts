import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { constants } from 'node:os'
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
import { switchedOff } from '../../projects/switches.ts'
import { tidyReport } from '../../runtime/directive.ts'
import { Engine } from '../../runtime/engine.ts'
import { Store } from '../../store/store.ts'
import { currentHome } from '../../system/home.ts'
import { command, currentPlace } from '../../terminal/command.ts'
import { warn } from '../../terminal/output.ts'

const LAUNCHER = {
  protocol: { capabilities: { 'pre-env': { native: [], effects: ['env', 'message'] } } },
} as const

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
  const child = spawn(file, args, { stdio: 'inherit', env: await environmentFor(program) })
  // The terminal sends these two to the program itself.
  for (const signal of ['SIGINT', 'SIGQUIT'] as const) process.on(signal, () => undefined)
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
  process.exitCode = code ?? 128 + constants.signals[signal]
})

async function environmentFor(program: string): Promise<Environment> {
  const home = currentHome()
  const place = currentPlace()
  const off = switchedOff(home, place, process.env.BELAY_OFF)
  const host = HOSTS.find((each) => each.install.program === basename(program))?.id ?? 'unknown'
  const id = randomUUID()
  const event = sampleEvent('pre-env', {
    ...place,
    id,
    host,
    session: id,
    attended: Boolean(process.stdin.isTTY),
  })
  const store = new Store(home.root)
  const engine = new Engine(home, store)
  const { verdict, reports, messages, env } = await engine
    .run(LAUNCHER, event, { off })
    .finally(() => engine.close())
  store.close()

  for (const report of reports) warn(`belay: ${tidyReport(describeReport(report, 'pre-env'))}`)
  for (const { source, text } of messages) warn(`${source}: ${text}`)
  if (verdict)
    throw new UserError(
      `${program} was not started (hook-refused). ${tidyReport(explainVerdict(verdict, reports))}`,
    )
  const overlays = allowedOverlays(home).filter(({ identity }) => !isOff(off, identity))
  return sessionEnvironment(
    process.env as Environment,
    overlays.flatMap((each) => rooted(home, each) ?? []),
    env,
  )
}
