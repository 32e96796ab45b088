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
  const path = worktree && join(worktree, '.belay', 'config.toml')
  // In the user's home folder, the two files are one.
  if (!path || path === home.config) return user
  const project = projectConfig(path)
  return {
    value: tighten(user.value, project.value),
    problems: [...user.problems, ...project.problems],
  }
}
