import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { loadAllowances } from '../trust/allowances.ts'
import { projectAllowanceKey } from '../trust/project.ts'
import type { ClaudeEvent } from './events.ts'

/** Whose Claude Code settings the hooks are from. */
export type Scope = 'user' | 'project'

/** The name that stands for all the hooks of a scope. Each hook's own name starts with it. */
export const GROUPS = { user: 'imported', project: 'project:imported' } as const

/** One entry of Claude Code's settings. Entries that have the same command share a name. */
export type ImportedHook = {
  name: string
  event: ClaudeEvent
  /** Empty if it matches everything. */
  matcher: string
  /** The pattern of an `if` of the form `Bash(pattern)`. */
  commandPattern?: string
  command: string
  /** With these, the command is a program and no shell runs it. */
  args?: string[]
  timeout: number
  isAsync: boolean
  refusesOnFailure: boolean
}

/** What the user said yes to. It is kept as the summary of an allowance. */
export type Imported = { files: string[]; hooks: ImportedHook[] }

export const USER_KEY = 'imported'

export function projectKey(home: Home, place: Place): string {
  return `imported ${projectAllowanceKey(home, place)}`
}

export function loadImported(home: Home, key: string): (Imported & { digest: string }) | undefined {
  const allowance = loadAllowances(home).get(key)
  return allowance && { ...(allowance.summary as Imported), digest: allowance.digest }
}

export function hasImported(home: Home): boolean {
  return [...loadAllowances(home).keys()].some((key) => key.startsWith(USER_KEY))
}

export function commandLineOf({
  command,
  args = [],
}: Pick<ImportedHook, 'command' | 'args'>): string {
  return [command, ...args].join(' ')
}

/** When a hook runs, in the words of Claude Code's settings. */
export function triggerOf({ event, matcher, commandPattern }: ImportedHook): string {
  return [event, matcher, commandPattern && `if Bash(${commandPattern})`].filter(Boolean).join(' ')
}
