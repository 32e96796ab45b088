import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { readFlag, writeFlag } from '../../config/flags.ts'
import { loadInstallation, saveInstallation } from '../../config/installation.ts'
import { UserError } from '../../core/errors.ts'
import type { Machine } from '../../core/host.ts'
import { count } from '../../core/text.ts'
import { HOSTS, hostById } from '../../hosts/index.ts'
import { countUnimported } from '../../imported-hooks/status.ts'
import { installLauncher } from '../../launcher/install.ts'
import { isInRunnerCache, makeLastingEntry } from '../../launcher/lasting-copy.ts'
import { CAPTURE } from '../../plugins/memory/settings.ts'
import { refreshRefusals } from '../../runtime/runtime.ts'
import { stopServer } from '../../runtime/server/lock.ts'
import { makePrivateDirectory } from '../../system/files.ts'
import { currentHome, type Home } from '../../system/home.ts'
import { currentMachine, isInstalled, trustedPath } from '../../system/machine.ts'
import { collect, command } from '../../terminal/command.ts'
import { columns, paint, pretty, print, warn } from '../../terminal/output.ts'
import { applyChanges, checkTrust, findRejectedFiles } from '../../wiring/index.ts'
import { type HostPlan, hasApprovals, planHosts, showPlan } from './init-plan.ts'
import { askAboutPlan, type Extra } from './init-question.ts'

interface Options {
  host?: string[]
  yes?: boolean
  dryRun?: boolean
  capture: boolean
  approveTools?: boolean
}

export const init = command(
  'init',
  'Wire the coding agents on this machine to Belay',
  'init',
  `init --yes --host ${HOSTS[0].id}`,
)
  .option(
    '--host <id>',
    `wire this host, found or not: ${HOSTS.map(({ id }) => id).join(', ')}`,
    collect,
  )
  .option('-y, --yes', 'take the defaults, capture and approval included, without asking')
  .option('--no-capture', 'do not remember finished turns')
  .option('--approve-tools', "let agents use Belay's own tools without asking")
  .option('--no-approve-tools', 'leave that out, or take it back')
  .option('--dry-run', 'show the plan and change nothing')
  .action(run)

async function run(options: Options): Promise<void> {
  const home = currentHome()
  const machine = currentMachine()
  const hosts = options.host?.map(hostById) ?? HOSTS.filter((host) => isInstalled(host, machine))
  const savedApproval = options.approveTools ?? loadInstallation(home)?.approvesTools
  const { plans, failures } = planHosts(hosts, home, machine, savedApproval ?? true)
  if (plans.length === 0 && failures.length > 0) throw new UserError(failures.join('\n'))
  const savedCapture = readFlag(home, CAPTURE)
  showPlan(home, plans)
  for (const failure of failures) warn(failure)
  if (failures.length > 0) process.exitCode = 1
  if (options.dryRun) return print('', 'Nothing was changed.')

  const offered: Extra[] = []
  if (savedCapture === undefined && options.capture) offered.push('capture')
  if (savedApproval === undefined && hasApprovals(plans)) offered.push('approval')
  const declined = options.yes ? [] : await askAboutPlan(offered)
  if (!declined) return print('Nothing was changed.')
  const capture = offered.includes('capture')
    ? !declined.includes('capture')
    : savedCapture === true && options.capture
  const approves = offered.includes('approval') ? !declined.includes('approval') : savedApproval

  const shown = plans.map(({ host }) => host)
  const accepted = declined.includes('approval')
    ? planHosts(shown, home, machine, false).plans
    : plans
  await install(home, machine, accepted, approves)
  writeFlag(home, CAPTURE, capture)
  showNextSteps(home, machine, accepted, capture)
  if (failures.length > 0) warn('Not every agent was wired. The reason is under the plan above.')
}

async function install(
  home: Home,
  machine: Machine,
  plans: HostPlan[],
  approvesTools: boolean | undefined,
): Promise<void> {
  for (const folder of [home.hooks, home.cache]) makePrivateDirectory(folder)
  const wires = { ...loadInstallation(home)?.wires }
  for (const plan of plans) wires[plan.host.id] = [...plan.elsewhere, ...plan.wires]
  const entry = makeLastingEntry(home)
  saveInstallation(home, { path: trustedPath(machine), entry, wires, approvesTools })
  for (const stale of ['cannot-answer.sh', 'warned']) rmSync(join(home.bin, stale), { force: true })
  installLauncher(home, entry)
  await stopServer(home)
  applyChanges(plans.flatMap(({ changes }) => changes))

  await refreshRefusals(home)
}

function showNextSteps(home: Home, machine: Machine, plans: HostPlan[], capture: boolean): void {
  print(
    '',
    `${paint('green', 'Belay is set up.')} Restart any agent that is running.`,
    `Finished turns are ${capture ? 'remembered' : 'not remembered'}; see ${pretty(home.config)}.`,
    '',
    ...columns(
      [
        ['belay doctor', 'checks that each agent reaches Belay'],
        ['belay memory backfill', "remembers a project's past sessions, when run in it"],
        ['belay fire pre-tool', `tries your own hooks, which go in ${pretty(home.hooks)}`],
      ],
      '  ',
    ),
  )
  const unimported = countUnimported(home, machine)
  if (unimported > 0) {
    const found = `Claude Code's settings have ${count(unimported, 'hook')} of your own.`
    print('', `${found} \`belay plugin import\` makes them run on your other agents too.`)
  }
  if (isInRunnerCache()) {
    print(
      '',
      `Belay ran from a cache, so the hooks use a copy of it in ${pretty(home.bin)}.`,
      `There is no \`belay\` on your PATH: the command is ${pretty(home.command)}.`,
    )
  }
  for (const step of plans.flatMap((plan) => remainingSteps(plan, machine))) {
    print('', `${paint('yellow', 'One more step.')} ${step}`)
  }
}

function remainingSteps({ host, wires }: HostPlan, machine: Machine): string[] {
  const obstacles = findRejectedFiles(host, wires)
  const isTrusted = checkTrust(host, wires, machine)
  return host.install.nextStep && !isTrusted ? [...obstacles, host.install.nextStep] : obstacles
}
