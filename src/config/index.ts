import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'
import { type Fault, readToml } from './read-toml.ts'
import { type Config, PROJECT_CONFIG, type ProjectConfig, tighten, USER_CONFIG } from './schema.ts'

export type { Config }

interface Loaded<Value> {
  value: Value
  /** Each names the file and what to change. */
  problems: string[]
}

const userConfig = watched((path): Loaded<Config> => {
  const { value, faults } = readToml(path, USER_CONFIG)
  return { value, problems: faults.map(({ problem }) => problem) }
})

const projectConfig = watched((path): Loaded<ProjectConfig> => {
  const { value, faults } = readToml(path, PROJECT_CONFIG)
  if (faults.some(mayHideRefusal)) value.memory.capture = false
  const problems = faults.map((fault) =>
    mayHideRefusal(fault) ? `${fault.problem} Meanwhile, capture is off here.` : fault.problem,
  )
  return { value, problems }
})

/** A slip in a repository's file must not record what the repository asked to keep out. */
function mayHideRefusal({ key, value }: Fault): boolean {
  return key === undefined || (key === 'memory.capture' && value !== true)
}

/** The user's settings, tightened by those of the checkout if one is given. */
export function loadConfig(home: Home, worktree?: string): Loaded<Config> {
  const user = userConfig(home.config)
  const path = worktree && projectConfigPath(home, worktree)
  if (!path) return user
  const project = projectConfig(path)
  return {
    value: tighten(user.value, project.value),
    problems: [...user.problems, ...project.problems],
  }
}

/** Whether a checkout asks that nothing be captured in it, whatever the user has agreed to. */
export function refusesCapture(home: Home, worktree: string): boolean {
  const path = projectConfigPath(home, worktree)
  return path !== undefined && projectConfig(path).value.memory.capture === false
}

function projectConfigPath(home: Home, worktree: string): string | undefined {
  const path = join(worktree, '.belay', 'config.toml')
  // In the user's home folder, the two files are one.
  return path === home.config ? undefined : path
}
