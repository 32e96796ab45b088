import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { errorCodeOf } from '../core/errors.ts'
import { readText, writeAtomically } from './files.ts'
import type { Home } from './home.ts'

// Each running `belay mcp` keeps a file named by its pid, holding its project. That it is in a
// host's settings does not show that the agent can reach it.

const folderOf = (home: Home): string => join(home.root, 'serving')

const EVERY_PROJECT = '*'

/** A server that knows no project of its own may be any session's. */
export function announceMcp(home: Home, project = EVERY_PROJECT): void {
  const file = join(folderOf(home), String(process.pid))
  try {
    servedProjects(home)
    writeAtomically(file, project)
    process.once('exit', () => rmSync(file, { force: true }))
  } catch {
    // Unannounced, it counts as out of reach, which traps nobody.
  }
}

export function isMcpServing(home: Home, { project }: { project: string }): boolean {
  try {
    return servedProjects(home).some((each) => each === project || each === EVERY_PROJECT)
  } catch {
    return false
  }
}

/** Also clears away the files of servers that were killed. */
function servedProjects(home: Home): (string | undefined)[] {
  const folder = folderOf(home)
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    if (isAlive(Number.parseInt(name, 10))) return [readText(join(folder, name))]
    rmSync(join(folder, name), { force: true })
    return []
  })
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCodeOf(error) === 'EPERM'
  }
}
