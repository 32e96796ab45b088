import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { ALL, EVERYWHERE, loadSwitches, type Switches } from '../config/switches.ts'
import type { Tool } from '../core/events.ts'
import { analyse } from '../shell/index.ts'
import { tryStat } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { ancestorsOf, canonical, placeOf } from '../system/project.ts'
import { idsOf, locate, openRegistry } from './index.ts'
import { inspect } from './inspect.ts'

/** The plugins that store what they see. */
const RECORDERS = ['memory', 'audit']
/** Each path costs a few `stat` calls, and the guard is waiting. */
const MAX_NAMED_PATHS = 200

/** Where something happens. An event fits. */
export interface SwitchScope {
  cwd?: string
  worktree?: string
  projectId?: string
  tool?: Pick<Tool, 'paths' | 'command'>
}

/**
 * The plugins that are off, by `belay off` or by the value of `BELAY_OFF`. A project's switch
 * covers everything inside its folders. Throws only if the switches' file is damaged.
 */
export function switchedOff(home: Home, where: SwitchScope, variable = ''): string[] {
  const { [EVERYWHERE]: everywhere = [], ...byProject } = loadSwitches(home)
  const here = Object.keys(byProject).length > 0 ? offByProject(home, byProject, where) : []
  const asked = variable.split(',').map((name) => name.trim())
  return [...new Set([...everywhere, ...here, ...asked])].filter(Boolean)
}

/** Makes a function that gives the plugins that a project's switch has turned off in a folder. */
export function switchesByFolder(home: Home): (folder: string) => string[] {
  const { [EVERYWHERE]: _, ...switches } = loadSwitches(home)
  if (Object.keys(switches).length === 0) return () => []
  const projectsAround = projectFinder(home)
  return (folder) => projectsAround(folder).flatMap((id) => offIn(home, switches, id))
}

function offIn(home: Home, switches: Switches, projectId: string): string[] {
  return idsOf(home, projectId).flatMap((id) => switches[id] ?? [])
}

function offByProject(home: Home, switches: Switches, where: SwitchScope): string[] {
  const { cwd, worktree, projectId, tool } = where
  const offAt = switchesByFolder(home)

  const folders = [worktree, cwd].filter((folder) => folder !== undefined)
  const off = [...(projectId ? offIn(home, switches, projectId) : []), ...folders.flatMap(offAt)]
  if (!tool || off.includes(ALL)) return off

  // Naming one such path beside others must not take a call past the guard. It only stops the record.
  const atPaths = tool.paths.slice(0, MAX_NAMED_PATHS).map(offAt)
  const mentioned = tool.command && cwd ? pathsInCommand(tool.command, cwd) : []
  const named = [...atPaths.flat(), ...mentioned.flatMap(offAt)]
  const isOffAtAll = (name: string): boolean =>
    atPaths.length > 0 &&
    atPaths.length === tool.paths.length &&
    atPaths.every((names) => names.includes(name))
  const recorders = RECORDERS.filter((name) => named.includes(name) || named.includes(ALL))
  return [...off, ...named.filter(isOffAtAll), ...recorders]
}

/** Any word may be a path. One that is not lies in the command's own folder, which counts anyway. */
function pathsInCommand(line: string, start: string): string[] {
  const paths = new Set<string>()
  for (const { cwd = start, args, reads, writes } of analyse(line, {
    cwd: start,
    home: homedir(),
  })) {
    for (const word of ['.', ...reads, ...writes, ...args]) {
      if (paths.size < MAX_NAMED_PATHS) paths.add(resolve(cwd, word))
    }
  }
  return [...paths]
}

/** Makes a function that gives the ids of the projects around a path. It looks at each folder once. */
function projectFinder(home: Home): (path: string) => string[] {
  const userHome = canonical(homedir())
  const { byPath } = openRegistry(home)
  const found = new Map<string, { id?: string; isCheckout: boolean }>()

  function lookAt(path: string): { id?: string; isCheckout: boolean } {
    const isCheckout = tryStat(join(path, '.git')) !== undefined
    const folder = (isCheckout || byPath.has(path)) && inspect(placeOf(path))
    return { id: folder ? locate(home, folder).id : byPath.get(path)?.id, isCheckout }
  }

  return (path) => {
    const ids: string[] = []
    let isInCheckout = false
    for (const folder of ancestorsOf(canonical(path))) {
      // Nearly every repository is in the home folder, and is no part of a project begun there.
      if (isInCheckout && folder === userHome) break
      const project = found.get(folder) ?? lookAt(folder)
      found.set(folder, project)
      if (project.id) ids.push(project.id)
      isInCheckout ||= project.isCheckout
    }
    return ids
  }
}
