import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { readFlag, writeFlag } from '../../config/flags.ts'
import { loadInstallation, saveInstallation } from '../../config/installation.ts'
import { UserError } from '../../core/errors.ts'
import type { Host, Machine } from '../../core/host.ts'
import { count } from '../../core/text.ts'
import type { Wire } from '../../core/wiring.ts'
import { HOSTS, hostById } from '../../hosts/index.ts'
import { countUnimported } from '../../imported-hooks/status.ts'
import { entryFor, installLauncher } from '../../launcher/install.ts'
import { isInRunnerCache, makeLastingEntry } from '../../launcher/lasting-copy.ts'
import { CAPTURE } from '../../plugins/memory/settings.ts'
import { refreshRefusals } from '../../runtime/runtime.ts'
import { stopServer } from '../../runtime/server/lock.ts'
import { makePrivateDirectory } from '../../system/files.ts'
import { currentHome, type Home } from '../../system/home.ts'
import { currentMachine, isInstalled, trustedPath } from '../../system/machine.ts'
import { collect, command } from '../../terminal/command.ts'
import { askToGoAhead } from '../../terminal/go-ahead.ts'
import { columns, paint, pretty, print, warn } from '../../terminal/output.ts'
import {
  applyChanges,
  assertApplicable,
  checkTrust,
  type FileChange,
  findRejectedFiles,
  planWiring,
} from '../../wiring/index.ts'

interface Options {
  host?: string[]
  yes?: boolean
  dryRun?: boolean
  capture: boolean
}

interface HostPlan {
  host: Host
  wires: Wire[]
  changes: FileChange[]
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
  .option('-y, --yes', 'take the defaults, capture included, without asking')
  .option('--no-capture', 'do not remember finished turns')
  .option('--dry-run', 'show the plan and change nothing')
  .action(run)

async function run(options: Options): Promise<void> {
  const home = currentHome()
  const machine = currentMachine()
  const hosts = options.host?.map(hostById) ?? HOSTS.filter((host) => isInstalled(host, machine))
  const { plans, failures } = planHosts(hosts, home, machine)
  if (plans.length === 0 && failures.length > 0) throw new UserError(failures.join('\n'))
  const savedCapture = readFlag(home, CAPTURE)
  showPlan(home, plans)
  for (const failure of failures) warn(failure)
  if (failures.length > 0) process.exitCode = 1
  if (options.dryRun) return print('', 'Nothing was changed.')

  const asksAboutCapture = savedCapture === undefined && options.capture
  const answer = options.yes ? 'yes' : await ask(asksAboutCapture)
  if (answer !== 'yes' && answer !== 'without-capture') return print('Nothing was changed.')
  const capture = asksAboutCapture ? answer === 'yes' : savedCapture === true && options.capture
  await install(home, machine, plans)
  writeFlag(home, CAPTURE, capture)
  showNextSteps(home, machine, plans, capture)
  if (failures.length > 0) warn('Not every agent was wired. The reason is under the plan above.')
}

/** A host whose settings cannot be edited is left out, so that the others are still wired. */
function planHosts(
  hosts: Host[],
  home: Home,
  machine: Machine,
): { plans: HostPlan[]; failures: string[] } {
  const plans: HostPlan[] = []
  const failures: string[] = []
  for (const host of new Set(hosts)) {
    try {
      const wires = host.install.wires(machine, entryFor(home, host.id))
      const changes = planWiring(wires, home.backups)
      assertApplicable(changes)
      plans.push({ host, wires, changes })
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      failures.push(`${host.title} cannot be wired. ${error.message}`)
    }
  }
  return { plans, failures }
}

function showPlan(home: Home, plans: HostPlan[]): void {
  const rows = plans.flatMap(({ host, changes }) =>
    changes.map(({ action, file }, index) => [index === 0 ? host.title : '', action, pretty(file)]),
  )
  const homeRow = ['Belay', 'set up', pretty(home.root)]
  print(paint('bold', 'The plan'), ...columns([homeRow, ...rows], '  '))
  if (plans.length > 0) return
  print('', 'No coding agent was found. Install one and run this again, or name it with --host.')
}

async function ask(asksAboutCapture: boolean): Promise<string | undefined> {
  const withCapture = [
    { value: 'yes', label: 'Yes, and remember finished turns', hint: 'redacted, on this machine' },
    { value: 'without-capture', label: 'Yes, but remember only what I or an agent save' },
  ]
  return await askToGoAhead(asksAboutCapture ? withCapture : undefined)
}

async function install(home: Home, machine: Machine, plans: HostPlan[]): Promise<void> {
  for (const folder of [home.hooks, home.cache]) makePrivateDirectory(folder)
  const wires = { ...loadInstallation(home)?.wires }
  // An earlier run may have wired another config folder, and `belay uninstall` must find both.
  for (const plan of plans) {
    const files = new Set(plan.wires.map(({ file }) => file))
    const elsewhere = wires[plan.host.id]?.filter(({ file }) => !files.has(file)) ?? []
    wires[plan.host.id] = [...elsewhere, ...plan.wires]
  }
  const entry = makeLastingEntry(home)
  saveInstallation(home, { path: trustedPath(machine), entry, wires })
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
