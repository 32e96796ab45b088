import type { HostHealth, Problem } from '../../core/health.ts'
import { count, plain } from '../../core/text.ts'
import { examine, type Health } from '../../doctor/index.ts'
import type { SharedCode } from '../../doctor/shared-code.ts'
import { HOSTS } from '../../hosts/index.ts'
import { supportRows } from '../../hosts/support.ts'
import { currentHome } from '../../system/home.ts'
import { currentMachine } from '../../system/machine.ts'
import { command, currentPlace } from '../../terminal/command.ts'
import { ago, columns, paint, print, printJson } from '../../terminal/output.ts'

export const doctor = command(
  'doctor',
  'Prove that each agent is wired and answered, and that the store works',
  'doctor',
  'doctor --json',
)
  .option('--support', 'also show what each installed agent can do at each event')
  .option('--json', 'print JSON')
  .action(async ({ json, support }: { json?: boolean; support?: boolean }) => {
    const health = await examine(currentHome(), currentMachine(), currentPlace())
    process.exitCode = health.ok ? 0 : 1
    if (json) return printJson(health)
    showFindings(health)
    if (support) showSupport(health)
    showProblems(health)
  })

function showFindings(health: Health): void {
  const { isSetUp, hosts, plugins, sharedCode, off, storeWorks, failures, notes } = health
  const heading = ['Agent', 'Wired', 'Trusted', 'Round trip', 'Last seen firing']
  print(...columns([heading.map((title) => paint('bold', title)), ...hosts.map(hostRow)]))
  if (!isSetUp) return
  print('', `Store: ${storeWorks ? 'written and read back' : paint('red', 'not working')}.`)
  print(`Plugins: ${plain(plugins.join(', '))}.`, ...sharedCode.map(describeSharedCode))
  if (off.length > 0) print(paint('yellow', `Switched off here: ${off.join(', ')}.`))
  for (const { problem, remedy } of notes) print(paint('yellow', `${problem} ${remedy}`))
  showGaps(hosts.filter(({ wired }) => wired))
  if (failures.length === 0) return
  const rows = failures.map((each) => [ago(each.last), `${each.count}x`, plain(each.text)])
  print('', paint('bold', 'Hook failures in the last day'), ...columns(rows, '  '))
}

function describeSharedCode({ overlay, status }: SharedCode): string {
  const title = overlay ? `Overlay ${overlay}` : "This project's hooks"
  if (status === 'allowed') return `${title}: allowed.`
  const state = status === 'changed' ? 'changed since your last yes' : 'off until allowed'
  return paint('yellow', `${title}: ${state}. See \`belay allow${overlay ? ` ${overlay}` : ''}\`.`)
}

/** Most gaps are shared by several agents, so each is printed once. */
function showGaps(hosts: HostHealth[]): void {
  const titlesByGap = new Map<string, string[]>()
  for (const { title, gaps } of hosts) {
    const lines = Object.entries(gaps).flatMap(([plugin, all]) =>
      all.map((gap) => `${plain(plugin)}: ${gap}`),
    )
    for (const line of lines) titlesByGap.set(line, [...(titlesByGap.get(line) ?? []), title])
  }
  if (titlesByGap.size === 0) return
  const lines = [...titlesByGap].map(([gap, titles]) => `  ${gap} (${titles.join(', ')})`)
  print(
    '',
    'Limits of these agents, with nothing to mend:',
    ...lines.map((line) => paint('dim', line)),
  )
}

function hostRow(host: HostHealth): string[] {
  const { title, installed, wired, trusted, roundTripMs, lastSeen } = host
  if (!installed) return [paint('dim', title), paint('dim', 'not installed')]
  const answer = (isYes: boolean): string => (isYes ? paint('green', 'yes') : paint('red', 'no'))
  if (!wired) return [title, host.isOutdated ? paint('yellow', 'in part') : answer(false)]
  return [
    title,
    host.byPlugin ? paint('green', 'as a plugin') : answer(true),
    trusted === null ? 'no need' : answer(trusted),
    roundTripMs === null ? paint('red', 'failed') : `${roundTripMs} ms`,
    lastSeen ? ago(lastSeen) : paint('yellow', 'never'),
  ]
}

function showSupport({ hosts }: Health): void {
  const installed = HOSTS.filter((_, index) => hosts[index]?.installed)
  print('', ...columns(supportRows(installed.length > 0 ? installed : HOSTS)))
}

/** Switching off, or leaving an overlay off, is the user's choice and no fault. */
function allClear({ off, sharedCode }: Health): string {
  const isAllOn = off.length === 0 && sharedCode.every(({ status }) => status === 'allowed')
  return isAllOn
    ? paint('green', 'All is well.')
    : paint('yellow', 'No problems, but not all is on.')
}

/** An upgrade leaves every agent with the same problem, which is then one problem. */
function hostProblems(hosts: readonly HostHealth[]): Problem[] {
  const shared = new Map<string, Problem & { titles: string[] }>()
  for (const { title, problems } of hosts) {
    for (const each of problems) {
      const key = `${each.problem}\n${each.remedy}`
      shared.set(key, { ...each, titles: [...(shared.get(key)?.titles ?? []), title] })
    }
  }
  return [...shared.values()].map(({ titles, problem, remedy }) => ({
    problem: `${titles.join(', ')}: ${problem}`,
    remedy,
  }))
}

function showProblems(health: Health): void {
  const { isSetUp, hosts, problems } = health
  // Before `belay init` no agent is wired, so that is not listed for each one.
  const all = isSetUp ? [...problems, ...hostProblems(hosts)] : problems
  print('', all.length > 0 ? paint('red', count(all.length, 'problem')) : allClear(health))
  for (const { problem, remedy } of all) {
    print(`  ${plain(problem)}`, paint('cyan', `    ${remedy}`))
  }
}
