import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { count, oneLine } from '../../core/text.ts'
import { JOINERS } from '../../plugins/joiners.ts'
import { countMemories, listProjectIds } from '../../plugins/memory/tables.ts'
import { idsOf, openRegistry, projectIdOf } from '../../projects/index.ts'
import { finishJoins, joinProjects, splitOff } from '../../projects/join.ts'
import { describeProject, listProjects, type Project } from '../../projects/list.ts'
import { normaliseRemote } from '../../projects/remote.ts'
import type { Store } from '../../store/store.ts'
import { withStore } from '../../store/with-store.ts'
import { currentHome } from '../../system/home.ts'
import { canonical, placeOf } from '../../system/project.ts'
import { currentPlace } from '../../terminal/command.ts'
import type { ListOptions } from '../../terminal/limit.ts'
import { columns, paint, pretty, print, printJson } from '../../terminal/output.ts'
import { refuseInsideAgent } from '../../terminal/own-terminal.ts'
import { currentProjectId, prettyProject } from '../../terminal/project.ts'

const home = currentHome()

export async function list({ json, limit }: ListOptions): Promise<void> {
  const currentId = await currentProjectId()
  const projects = (await withStore(home.root, projectsInUse))
    .map((each) => ({ ...each, current: each.id === currentId }))
    .sort((a, b) => Number(b.current) - Number(a.current) || b.memories - a.memories)
    .slice(0, limit)
  if (json) return printJson(projects)
  const rows = projects.map((each) => [
    `${each.current ? '*' : ' '} ${paint('cyan', each.handle)}`,
    count(each.memories, 'memory', 'memories'),
    whereabouts(each),
    paint('dim', oneLine(each.remotes.join(', '))),
  ])
  print(...columns(rows))
}

export async function link(
  other: string | undefined,
  { split }: { split?: boolean },
): Promise<void> {
  if ((other === undefined) !== Boolean(split)) {
    throw new UserError(
      'Name the project to join, as `belay project list` shows it, or give --split.',
    )
  }
  // A join can bring in another project's switches, or send this one's notes to its team.
  refuseInsideAgent('project link')
  const id = await currentProjectId()
  await withStore(home.root, (store) =>
    other === undefined ? separate(store, id) : join(store, id, other),
  )
}

async function join(store: Store, from: string, name: string): Promise<void> {
  const into = await findProject(store, name)
  if (into === from) {
    await finishJoins(home, store, from, JOINERS)
    return print('They are one project already.')
  }
  const labels = [from, into].map(prettyProject)
  await joinProjects({ home, store, from, into }, JOINERS)
  print(`${labels.join(' and ')} are now one project, with the memories and switches of both.`)
}

async function separate(store: Store, id: string): Promise<void> {
  const { project: path } = currentPlace()
  const location = openRegistry(home).byPath.get(path)
  if (!location) {
    throw new UserError('The current folder has been deleted. Change to one that exists.')
  }
  await finishJoins(home, store, id, JOINERS)
  splitOff(home, location)
  const { handle } = describeProject(home, id)
  print(
    `${pretty(path)} is now a project of its own, with no memories.`,
    `The earlier ones stay with ${prettyProject(id)}. \`belay project link ${handle}\` undoes this.`,
  )
}

async function findProject(store: Store, name: string): Promise<string> {
  const path = canonical(resolve(name))
  const liveId = existsSync(path) && (await projectIdOf(home, placeOf(path)))
  const fits = ({ id, handle, formerFolders, remotes }: Project): boolean =>
    id === liveId ||
    handle === name ||
    formerFolders.includes(path) ||
    remotes.includes(normaliseRemote(name))
  const [found, ...others] = projectsInUse(store).filter(fits)
  // The name is not repeated, since it may be a URL with a password.
  if (!found) {
    throw new UserError(
      'No project has that folder, remote or handle. `belay project list` shows them.',
    )
  }
  if (others.length === 0) return found.id
  const rows = [found, ...others].map((each) => [each.handle, whereabouts(each)])
  const lines = ['Several projects fit. Name one by its handle:', ...columns(rows, '  ')]
  throw new UserError(lines.join('\n'))
}

/** Leaves out the projects of which nothing is left: no folder, no memory and no remote. */
function projectsInUse(store: Store): (Project & { memories: number })[] {
  return listProjects(home, listProjectIds(store))
    .map((each) => ({ ...each, memories: countMemories(store, idsOf(home, each.id)) }))
    .filter(({ folders, memories, remotes }) => folders.length + memories + remotes.length > 0)
}

function whereabouts({ folders, formerFolders }: Project): string {
  const shown = folders.length > 0 ? folders : [`${formerFolders.at(-1)} (gone)`]
  return oneLine(shown.map(pretty).join(', '))
}
