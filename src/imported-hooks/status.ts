import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { messageOf } from '../core/errors.ts'
import type { Problem } from '../core/health.ts'
import type { Machine } from '../core/host.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { GROUPS, type ImportedHook, loadImported, projectKey, USER_KEY } from './hook.ts'
import { readProjectHooks, wordsOf } from './project.ts'
import { readClaudeSettings, userSettingsFile } from './settings.ts'

const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/)/

export interface ProjectStatus {
  hooks: ImportedHook[]
  /** Why they are off, and what to do about it. */
  off?: Problem
}

/** The repository's hooks as they are now. */
export function projectStatus(home: Home, place: Place): ProjectStatus {
  const subject = "This project's Claude Code hooks"
  try {
    const allowed = loadImported(home, projectKey(home, place))
    const { hooks, tree } = readProjectHooks(place)
    if (allowed ? allowed.digest === tree.digest : hooks.length === 0) return { hooks }
    const problem = `${subject} ${allowed ? 'have changed, and are' : 'are'} off on other agents.`
    const remedy =
      hooks.length > 0
        ? `To review and allow them, run \`belay allow ${GROUPS.project}\` in your own terminal.`
        : `None is left to run, and \`belay revoke ${GROUPS.project}\` ends this notice.`
    return { hooks, off: { problem, remedy } }
  } catch (error) {
    return { hooks: [], off: { problem: `${subject} cannot be read.`, remedy: messageOf(error) } }
  }
}

/** For `belay doctor`: where what runs differs from Claude Code's settings. */
export function examineImported(home: Home, place: Place): Problem[] {
  return [findDrift(home), projectStatus(home, place).off].flatMap((note) => note ?? [])
}

/** For `belay doctor`: each hook that runs here, with the paths at which a change may mend it. */
export function importedFiles(home: Home, place: Place): [name: string, paths: string[]][] {
  const project = projectStatus(home, place)
  const users = loadImported(home, USER_KEY)?.hooks ?? []
  const pathOf = (word: string): string =>
    resolve(
      place.worktree,
      word.replace(HOME, () => homedir()),
    )
  return [...users, ...(project.off ? [] : project.hooks)].map((hook) => [
    hook.name,
    [home.allowances, ...wordsOf(hook).map(pathOf)],
  ])
}

function findDrift(home: Home): Problem | undefined {
  try {
    const imported = loadImported(home, USER_KEY)
    if (!imported) return undefined
    const { hooks } = readClaudeSettings(imported.files, 'user')
    if (JSON.stringify(hooks) === JSON.stringify(imported.hooks)) return undefined
    return {
      problem: `The hooks in ${imported.files} have changed since they were imported.`,
      remedy: 'Run `belay plugin import` again.',
    }
  } catch (error) {
    return { problem: 'The imported hooks cannot be checked.', remedy: messageOf(error) }
  }
}

/** For `belay init`: how many hooks a first import would bring. */
export function countUnimported(home: Home, machine: Machine): number {
  try {
    if (loadImported(home, USER_KEY)) return 0
    return readClaudeSettings([userSettingsFile(machine)], 'user').hooks.length
  } catch {
    // Wiring Claude Code reports a file that cannot be read.
    return 0
  }
}
