import { ALL, EVERYWHERE, loadSwitches, saveSwitches } from '../../config/switches.ts'
import { UserError } from '../../core/errors.ts'
import { didYouMean } from '../../core/suggest.ts'
import { plain } from '../../core/text.ts'
import { GROUPS, loadImported, USER_KEY } from '../../imported-hooks/hook.ts'
import { installedNames } from '../../overlays/installed.ts'
import { BUILTINS } from '../../plugins/index.ts'
import { idsOf, projectIdOf } from '../../projects/index.ts'
import { switchedOff } from '../../projects/switches.ts'
import { loadUserPlugins, refreshRefusals } from '../../runtime/runtime.ts'
import { currentHome, type Home } from '../../system/home.ts'
import { command, currentPlace } from '../../terminal/command.ts'
import { pretty, print } from '../../terminal/output.ts'

interface Options {
  project?: boolean
}

export const off = command(
  'off [plugins...]',
  'Switch Belay, or some of its plugins, off until `belay on`',
  'off --project',
  'off memory',
  'off guard.database',
)
  .option('--project', 'only in the project of the current folder')
  .action(async (plugins: string[], options: Options) => {
    await checkNames(currentHome(), plugins)
    await change(options, (names) => [...names, ...(plugins.length > 0 ? plugins : [ALL])])
  })

export const on = command('on [plugins...]', 'Undo `belay off`', 'on --project', 'on memory')
  .option('--project', 'only in the project of the current folder')
  .action(async (plugins: string[], options: Options) => {
    // A hook may have been deleted since it was switched off.
    const stored = Object.values(loadSwitches(currentHome())).flat()
    const others = plugins.filter((name) => !stored.includes(name))
    await checkNames(currentHome(), others)
    await change(options, (names) => {
      if (plugins.length === 0) return []
      if (!names.includes(ALL)) return names.filter((name) => !plugins.includes(name))
      throw new UserError('All of Belay is off. Run `belay on` with no names first.')
    })
  })

async function change({ project }: Options, revise: (names: string[]) => string[]): Promise<void> {
  const home = currentHome()
  const place = currentPlace()
  const projectId = await projectIdOf(home, place)
  // What was switched off under a project's former ids is gathered under its present one.
  const [scope = EVERYWHERE, ...former] = project ? idsOf(home, projectId) : []
  const switches = loadSwitches(home)
  const before = [scope, ...former].flatMap((each) => switches[each] ?? [])
  const names = [...new Set(revise(before))]
  const cleared = Object.fromEntries(former.map((each) => [each, []]))
  saveSwitches(home, { ...switches, ...cleared, [scope]: names })
  await refreshRefusals(home)

  print(`${describe(names)} ${project ? `in ${pretty(place.project)}` : 'on this machine'}.`)
  const offHere = switchedOff(home, { ...place, projectId }, process.env.BELAY_OFF)
  const stillOff = offHere.filter((name) => !names.includes(name))
  if (stillOff.length === 0) return
  const undo = `${project ? '`belay on`, or ' : ''}\`belay on --project\` in the folder where it was switched off`
  print(`${describe(stillOff)} here all the same. Run ${undo}, or unset BELAY_OFF.`)
}

function describe(names: string[]): string {
  if (names.length === 0) return 'Belay is on'
  return names.includes(ALL) ? 'Belay is off' : `Belay runs without ${plain(names.join(', '))}`
}

async function checkNames(home: Home, names: string[]): Promise<void> {
  if (names.length === 0) return
  const { plugins } = await loadUserPlugins(home)
  const imported = loadImported(home, USER_KEY)?.hooks.map(({ name }) => name)
  const known = [
    ALL,
    ...installedNames(home),
    ...BUILTINS.map(({ name }) => name),
    ...plugins.map((each) => each.manifest.name),
    ...(imported ? new Set([GROUPS.user, ...imported]) : []),
  ]
  const rules = BUILTINS.flatMap(({ switches = [] }) => switches)
  const unknown = names.find(
    (name) => ![...known, ...rules].includes(name) && !name.startsWith('project:'),
  )
  if (unknown === undefined) return
  throw new UserError(
    `No plugin is named '${unknown}'. There are: ${known.join(', ')}.${didYouMean(unknown, [...known, ...rules])}`,
  )
}
