import { count, plain } from '../../core/text.ts'
import type { HostHealth } from '../../doctor/hosts.ts'
import { examine, type Health } from '../../doctor/index.ts'
import { HOSTS } from '../../hosts/index.ts'
import { supportRows } from '../../hosts/support.ts'
import { currentHome } from '../../system/home.ts'
import { currentMachine } from '../../system/machine.ts'
import { command, currentPlace } from '../command.ts'
import { ago, columns, paint, print, printJson } from '../output.ts'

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

function showFindings({ hosts, plugins, off, storeWorks, failures }: Health): void {
  const heading = ['Agent', 'Wired', 'Trusted', 'Round trip', 'Last seen firing']
  print(...columns([heading.map((title) => paint('bold', title)), ...hosts.map(rowOf)]), '')
  print(`Store: ${storeWorks ? 'written and read back' : paint('red', 'not working')}.`)
  print(`Plugins: ${plain(plugins.join(', '))}.`)
  if (off.length > 0) print(paint('yellow', `Switched off here: ${off.join(', ')}.`))

  for (const { title, gaps } of hosts.filter(({ wired }) => wired)) {
    const lines = Object.entries(gaps).map(([plugin, each]) => `  ${plugin}: ${each.join('; ')}`)
    if (lines.length > 0) print('', `On ${title}:`, ...lines.map((line) => paint('dim', line)))
  }
  if (failures.length === 0) return
  const rows = failures.map((each) => [ago(each.last), `${each.count}x`, plain(each.text)])
  print('', paint('bold', 'Hook failures in the last day'), ...columns(rows, '  '))
}

function rowOf({ title, installed, wired, trusted, roundTripMs, lastSeen }: HostHealth): string[] {
  if (!installed) return [paint('dim', title), paint('dim', 'not installed')]
  const answer = (isSo: boolean): string => (isSo ? paint('green', 'yes') : paint('red', 'no'))
  if (!wired) return [title, answer(false)]
  return [
    title,
    answer(true),
    trusted === null ? 'no need' : answer(trusted),
    roundTripMs === null ? paint('red', 'failed') : `${roundTripMs} ms`,
    lastSeen ? ago(lastSeen) : paint('yellow', 'never'),
  ]
}

function showSupport({ hosts }: Health): void {
  const installed = HOSTS.filter((_, index) => hosts[index]?.installed)
  print('', ...columns(supportRows(installed.length > 0 ? installed : HOSTS)))
}

function showProblems({ hosts, problems }: Health): void {
  const ofHosts = hosts.flatMap(({ title, problems }) =>
    problems.map((each) => ({ ...each, problem: `${title}: ${each.problem}` })),
  )
  const all = [...problems, ...ofHosts]
  print(
    '',
    all.length > 0 ? paint('red', count(all.length, 'problem')) : paint('green', 'All is well.'),
  )
  for (const { problem, remedy } of all)
    print(`  ${plain(problem)}`, paint('cyan', `    ${remedy}`))
}
