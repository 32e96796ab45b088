import { basename, join } from 'node:path'
import { loadConfig } from '../../../config/index.ts'
import { isOff } from '../../../config/switches.ts'
import { EVENT_NAMES } from '../../../core/events.ts'
import { type Manifest, manifestOf } from '../../../core/manifest.ts'
import { describeReport } from '../../../core/outcome.ts'
import { oneLine } from '../../../core/text.ts'
import { sharedCodeAt } from '../../../doctor/shared-code.ts'
import { CLAUDE_EVENTS } from '../../../imported-hooks/events.ts'
import {
  GROUPS,
  type ImportedHook,
  loadImported,
  type Scope,
  USER_KEY,
} from '../../../imported-hooks/hook.ts'
import { projectStatus } from '../../../imported-hooks/status.ts'
import { allowedOverlays, installedAt } from '../../../overlays/allowed.ts'
import { installedNames } from '../../../overlays/installed.ts'
import { mayHook } from '../../../overlays/spec/plan.ts'
import { OVERLAY_EVENTS } from '../../../overlays/spec/vocabulary.ts'
import { BUILTINS, enabledBuiltins } from '../../../plugins/index.ts'
import { switchedOff } from '../../../projects/switches.ts'
import { isHookFile } from '../../../runtime/hook-files/catalog.ts'
import type { FilePlugins } from '../../../runtime/hook-files/plugins.ts'
import { loadUserPlugins, withRuntime } from '../../../runtime/runtime.ts'
import { entriesIn } from '../../../system/files.ts'
import { currentHome, type Home } from '../../../system/home.ts'
import type { Place } from '../../../system/project.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { columns, paint, pretty, print, printJson, warn } from '../../../terminal/output.ts'
import { projectHooksOf } from '../../../trust/project.ts'

interface Row {
  name: string
  source: 'built-in' | 'overlay' | 'user' | 'project' | 'imported'
  state: 'on' | 'off' | 'not set up' | 'not allowed' | 'broken'
  events: string[]
  path?: string
}

/** In the order they run. Code that is not allowed is listed without being loaded. */
export async function listPlugins({ json }: { json?: boolean }): Promise<void> {
  const home = currentHome()
  const place = currentPlace()
  const off = switchedOff(home, place, process.env.BELAY_OFF)
  const users = await loadUserPlugins(home)
  const projects = await withRuntime(home, ({ projectHooks }) =>
    projectHooks.at(place, { announces: true }).load(),
  )
  const allowance = sharedCodeAt(home, place).find(({ overlay }) => !overlay)
  const unloaded = allowance?.status === 'allowed' ? 'broken' : 'not allowed'
  const rows = [
    ...builtinRows(home, place),
    ...overlayRows(home),
    ...fileRows('user', home.hooks, users, 'broken'),
    ...fileRows('project', projectHooksOf(home, place), projects, unloaded),
    ...importedRows(home, place, off),
  ].map((row): Row => (isOff(off, row.name) ? { ...row, state: 'off' } : row))

  if (json) printJson(rows)
  else print(...columns([['Name', 'Source', 'State', 'Events'], ...rows.map(cellsOf)]))
  for (const report of [...users.problems, ...projects.problems]) {
    warn(describeReport(report, 'session-start'))
  }
}

function builtinRows(home: Home, { worktree }: Place): Row[] {
  const enabled = enabledBuiltins(loadConfig(home, worktree).value)
  return BUILTINS.map((plugin) => ({
    name: plugin.name,
    source: 'built-in',
    state: enabled.includes(plugin) ? 'on' : 'not set up',
    events: eventsOf(manifestOf(plugin)),
  }))
}

function overlayRows(home: Home): Row[] {
  const allowed = new Map(allowedOverlays(home).map((each) => [each.identity, each.manifest]))
  return [...new Set([...allowed.keys(), ...installedNames(home)])].map((name) => {
    const manifest = allowed.get(name)
    return {
      name,
      source: 'overlay',
      state: manifest ? 'on' : 'not allowed',
      events: OVERLAY_EVENTS.filter((event) => manifest && mayHook(manifest, event)),
      path: installedAt(home, name),
    }
  })
}

/** A file that gave no plugin is listed under its own name, in the state `unloaded`. */
function fileRows(
  source: Row['source'],
  folder: string | undefined,
  { plugins }: FilePlugins,
  unloaded: Row['state'],
): Row[] {
  if (!folder) return []
  // A repository's plugins are loaded from a copy, so only their files' names compare.
  const loaded = new Map(plugins.map((plugin) => [basename(plugin.path), plugin]))
  const present = entriesIn(folder).map(({ name }) => name)
  return [...new Set([...loaded.keys(), ...present.filter(isHookFile)])].sort().map((file) => {
    const plugin = loaded.get(file)
    const path = join(folder, file)
    if (!plugin) return { name: file, source, state: unloaded, events: [], path }
    const { manifest, problem } = plugin
    const state = problem ? 'broken' : 'on'
    return { name: manifest.name, source, state, events: eventsOf(manifest), path }
  })
}

function importedRows(home: Home, place: Place, off: readonly string[]): Row[] {
  function rowsOf(scope: Scope, hooks: ImportedHook[] = [], state: Row['state'] = 'on'): Row[] {
    return [...new Set(hooks.map(({ name }) => name))].map((name) => ({
      name,
      source: 'imported',
      state: isOff(off, GROUPS[scope]) ? 'off' : state,
      events: EVENT_NAMES.filter((event) =>
        hooks.some((hook) => hook.name === name && CLAUDE_EVENTS[hook.event].name === event),
      ),
    }))
  }
  const project = projectStatus(home, place)
  return [
    ...rowsOf('user', loadImported(home, USER_KEY)?.hooks),
    ...rowsOf('project', project.hooks, project.off ? 'not allowed' : 'on'),
  ]
}

function eventsOf({ hooks }: Manifest): string[] {
  return EVENT_NAMES.filter((event) => hooks[event])
}

function cellsOf({ name, source, state, events, path }: Row): string[] {
  return [
    paint('bold', oneLine(name)),
    path ? oneLine(pretty(path)) : source,
    paint(state === 'on' ? 'green' : 'yellow', state),
    events.join(', '),
  ]
}
