import { idsOf, projectIdOf } from '../projects/index.ts'
import { projectLabelOf } from '../projects/list.ts'
import { currentHome } from '../system/home.ts'
import { currentPlace } from './command.ts'
import { pretty } from './output.ts'

export function currentProjectId(): Promise<string> {
  return projectIdOf(currentHome(), currentPlace())
}

/** For data that stays under the id that it was written with. */
export async function currentProjectIds(): Promise<string[]> {
  return idsOf(currentHome(), await currentProjectId())
}

/** A project as the user knows it, by a folder or its remote. */
export function prettyProject(projectId: string): string {
  return pretty(projectLabelOf(currentHome(), projectId))
}

/** The current project, by the folder that the user is in. */
export function prettyCurrentProject(): string {
  return pretty(currentPlace().project)
}
