import type { Problem } from '../core/health.ts'
import { count } from '../core/text.ts'
import { countMemories } from '../plugins/memory/tables.ts'
import { idsOf, projectIdOf } from '../projects/index.ts'
import { describeProject, projectLabelOf } from '../projects/list.ts'
import { loadRegistry } from '../projects/registry.ts'
import { findSimilarProjects } from '../projects/similar.ts'
import { withStore } from '../store/with-store.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'

export interface ProjectHealth {
  problems: Problem[]
  /** What may be as the user wants it. */
  notes: Problem[]
}

/** Says when this folder looks like a project whose memories it does not see. */
export async function examineProject(home: Home, place: Place): Promise<ProjectHealth> {
  const ownId = await projectIdOf(home, place)
  const similar = await findSimilarProjects(home, place)
  return await withStore(home.root, (store) => {
    const memoriesIn = (id: string): number => countMemories(store, idsOf(home, id))
    const unseen = similar.flatMap(({ id, reason }): Problem[] => {
      if (memoriesIn(id) === 0) return []
      const memories = count(memoriesIn(id), 'memory', 'memories')
      const problem = `This folder does not see the ${memories} of ${projectLabelOf(home, id)}, which ${reason}.`
      const remedy = `If they are one project, run \`belay project link ${describeProject(home, id).handle}\`.`
      return [{ problem, remedy }]
    })
    // A project that has gathered memories of its own is probably meant to be apart.
    if (memoriesIn(ownId) > 0) return { problems: damageOf(home), notes: unseen }
    return { problems: [...damageOf(home), ...unseen], notes: [] }
  })
}

function damageOf(home: Home): Problem[] {
  if (!loadRegistry(home).isDamaged) return []
  const problem = `${home.projects} is damaged, so a folder may have lost its project.`
  return [{ problem, remedy: 'Delete its broken lines, then check `belay project list`.' }]
}
