import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'
import { type Loaded, readToml } from './read-toml.ts'
import { type Config, PROJECT_CONFIG, tighten, USER_CONFIG } from './schema.ts'

export type { Config }

const userConfig = watched((path) => readToml(path, USER_CONFIG))
const projectConfig = watched((path) => readToml(path, PROJECT_CONFIG))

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
