import { count, oneLine } from '../../../core/text.ts'
import { HOSTS } from '../../../hosts/index.ts'
import { CLAUDE_EVENTS } from '../../../imported-hooks/events.ts'
import {
  commandLineOf,
  type ImportedHook,
  loadImported,
  triggerOf,
  USER_KEY,
} from '../../../imported-hooks/hook.ts'
import { readClaudeSettings, userSettingsFile } from '../../../imported-hooks/settings.ts'
import { projectStatus } from '../../../imported-hooks/status.ts'
import { currentHome, type Home } from '../../../system/home.ts'
import { currentMachine } from '../../../system/machine.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { askToGoAhead } from '../../../terminal/go-ahead.ts'
import { columns, paint, pretty, print } from '../../../terminal/output.ts'
import { setAllowance } from '../../../trust/allowances.ts'
import { sha256 } from '../../../trust/tree.ts'

export interface ImportOptions {
  yes?: boolean
  dryRun?: boolean
  undo?: boolean
}

const OTHER_HOSTS = HOSTS.filter(({ protocol }) => !protocol.runsClaudeHooks?.includes('user'))

export async function importHooks(options: ImportOptions): Promise<void> {
  const home = currentHome()
  if (options.undo) return undo(home, options)
  await importUserHooks(home, options)
  const { off } = projectStatus(home, currentPlace())
  if (off) print('', paint('yellow', `${off.problem} ${off.remedy}`))
}

async function importUserHooks(home: Home, { yes, dryRun }: ImportOptions): Promise<void> {
  const file = userSettingsFile(currentMachine())
  const { files, hooks, leftOut } = readClaudeSettings([file], 'user')
  const earlier = loadImported(home, USER_KEY)
  const digest = `sha256:${sha256(JSON.stringify({ files, hooks }))}`
  showPlan(file, hooks, earlier?.hooks ?? [])
  showList('Not carried over', leftOut)
  if (hooks.length === 0 && !earlier) return
  if (digest === earlier?.digest) return print('', 'They are imported already.')
  const isAccepted = !dryRun && (yes || (await askToGoAhead()) === 'yes')
  if (!isAccepted) return print('', 'Nothing was changed.')

  const allowance = { digest, hashes: new Map(), summary: { files, hooks } }
  setAllowance(home, USER_KEY, hooks.length > 0 ? allowance : undefined)
  print(
    '',
    `${paint('green', `Imported ${count(hooks.length, 'hook')}`)}, from the next event on.`,
    'Run this again when the settings change. `belay plugin import --undo` takes it back.',
  )
}

function showPlan(file: string, hooks: ImportedHook[], earlier: ImportedHook[]): void {
  const rows = (some: ImportedHook[]): string[] => columns(some.map(rowOf), '  ')
  if (hooks.length === 0) {
    print(`${pretty(file)} has no command hooks to import.`)
  } else {
    const titles = OTHER_HOSTS.map(({ title }) => title).join(', ')
    print(paint('bold', `From ${pretty(file)}, to run on ${titles}`), ...rows(hooks))
    print('', 'They run with your full access. Their "allow" approves nothing.')
  }
  const kept = new Set(hooks.map((hook) => rowOf(hook).join()))
  const dropped = earlier.filter((hook) => !kept.has(rowOf(hook).join()))
  if (dropped.length > 0) print('', paint('bold', 'No longer to run'), ...rows(dropped))
  showList('Limits', limitsOf(hooks))
}

function rowOf(hook: ImportedHook): string[] {
  return [hook.name, triggerOf(hook), commandLineOf(hook)].map(oneLine)
}

function limitsOf(hooks: ImportedHook[]): string[] {
  const gaps = [...new Set(hooks.map(({ event }) => event))].flatMap((event) => {
    const { name } = CLAUDE_EVENTS[event]
    const lacking = OTHER_HOSTS.filter(({ protocol }) => !protocol.capabilities[name])
    const titles = lacking.map(({ title }) => title).join(', ')
    return titles ? `${event} never fires on ${titles}.` : []
  })
  const general = "A hook's transcript has no tool output, and it is stopped after two minutes."
  return hooks.length > 0 ? [...gaps, general] : []
}

function showList(heading: string, lines: string[]): void {
  if (lines.length === 0) return
  print('', paint('bold', heading), ...lines.map((line) => `  ${oneLine(line)}`))
}

function undo(home: Home, { dryRun }: ImportOptions): void {
  const imported = loadImported(home, USER_KEY)
  if (imported && !dryRun) setAllowance(home, USER_KEY, undefined)
  const hooks = count(imported?.hooks.length ?? 0, 'imported hook')
  print(`${dryRun ? 'Would remove' : 'Removed'} ${hooks}. Claude Code's settings stay as they are.`)
}
