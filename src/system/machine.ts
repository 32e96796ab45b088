import { existsSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Host, Machine } from '../core/host.ts'
import { isWithin } from './paths.ts'
import { canonical, type Place } from './project.ts'

export function currentMachine(): Machine {
  return { home: homedir(), env: process.env, platform: process.platform, shell: accountShell() }
}

/** Found by looking, never by running it. */
export function isInstalled(host: Host, machine: Machine): boolean {
  const names = [host.install.program, `${host.install.program}.exe`, `${host.install.program}.cmd`]
  const folders = (machine.env.PATH ?? '').split(delimiter).filter(Boolean)
  const isOnPath = folders.some((folder) => names.some((name) => existsSync(join(folder, name))))
  return isOnPath || existsSync(host.install.configDirectory(machine))
}

/** PATH without the folders through which a project could supply a program. */
export function trustedPath({ env }: Machine): string {
  const isTrusted = (folder: string): boolean =>
    isAbsolute(folder) && !/[\\/](node_modules|\.?venv|\.direnv)[\\/]/.test(`${folder}/`)
  return [...new Set((env.PATH ?? '').split(delimiter))].filter(isTrusted).join(delimiter)
}

/** PATH without the project's own folders, unless the project is the whole of the user's home. */
export function outsideProject(path: string, { project, worktree }: Place): string {
  const tops = [project, worktree].filter((top) => !isWithin(canonical(homedir()), top))
  const isOutside = (folder: string): boolean =>
    !tops.some((top) => isWithin(canonical(folder), top))
  return path.split(delimiter).filter(isOutside).join(delimiter)
}

function accountShell(): string | undefined {
  try {
    return userInfo().shell ?? undefined
  } catch {
    // In a container, the user may have no account.
    return undefined
  }
}
