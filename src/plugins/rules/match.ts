import { homedir } from 'node:os'
import { readTable } from '../../config/table.ts'
import type { HookEvent } from '../../core/events.ts'
import { canonical } from '../../system/project.ts'
import type { BuiltinContext } from '../builtin.ts'
import type { GuardContext } from '../guard/rule.ts'
import { GUARD_TABLE } from '../guard/settings.ts'
import { collect, pause } from '../guard/state/time-limit.ts'
import { changedByCommand, changedByTool } from './changed-paths.ts'
import { candidateOf } from './command-pattern.ts'
import { splitPath } from './path-pattern.ts'
import type { Rule } from './rule.ts'

export interface Match {
  rule: Rule
  /** Of the command in its line, or 0 for any other call. */
  position: number
}

/** The call as the guard sees it, so that both read the disk in one way and under a time limit. */
export function callOf(
  { tool, cwd, worktree }: HookEvent<'pre-tool' | 'post-tool'>,
  { home, config }: Pick<BuiltinContext, 'home' | 'config'>,
): GuardContext {
  const settings = readTable(GUARD_TABLE, config).value
  const place = { cwd, worktree, userHome: homedir() }
  return { tool, commands: tool.commands, ...place, belay: home, settings, env: {} }
}

/** In the order of the call's commands. A rule is listed for each one that it matches. */
export async function findMatches(rules: readonly Rule[], call: GuardContext): Promise<Match[]> {
  const pathRules = rules.filter(({ path }) => path)
  const matches: Match[] = []
  const add = (matched: Iterable<Rule>, position: number): void => {
    for (const rule of matched) matches.push({ rule, position })
  }
  if (call.tool.mcp) {
    add(
      rules.filter(({ mcp }) => mcp?.(call.tool)),
      0,
    )
  }
  if (pathRules.length > 0) add(await matchPaths(pathRules, await changedByTool(call), call), 0)

  for (const [position, command] of call.commands.entries()) {
    const candidate = candidateOf(command)
    add(
      rules.filter((rule) => rule.command?.(candidate)),
      position,
    )
    if (pathRules.length > 0) {
      add(await matchPaths(pathRules, await changedByCommand(command, call), call), position)
    }
    await pause(call)
  }
  return matches
}

/** A path counts both as it is written and where its links lead. */
async function matchPaths(
  rules: readonly Rule[],
  paths: readonly string[],
  call: GuardContext,
): Promise<Set<Rule>> {
  const matched = await collect(call, new Set(paths), (written) =>
    [...new Set([written, canonical(written)])].flatMap((spelling) => {
      const path = splitPath(spelling, call.worktree)
      // A repository's `*.lock` is about its own files.
      return rules.filter(
        (rule) => (path.fromCheckout || !rule.isFromRepository) && rule.path?.(path),
      )
    }),
  )
  return new Set(matched)
}
