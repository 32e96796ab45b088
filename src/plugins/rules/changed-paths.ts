// The paths that a call would change, as far as the call itself tells.
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Command } from '../../core/command.ts'
import { parseOptions } from '../../shell/options.ts'
import { HISTORY_FOLDERS, isToolFolder } from '../../system/generated.ts'
import { isDevice, isFileTool } from '../checkpoints/read-only.ts'
import type { GuardContext } from '../guard/rule.ts'
import { namedPaths } from '../guard/rules/named-paths.ts'
import { EDIT_IN_PLACE, pathsChanged, pathsRemoved } from '../guard/rules/written-paths.ts'
import { walk } from '../guard/state/disk.ts'
import { collect } from '../guard/state/time-limit.ts'

export async function changedByTool(context: GuardContext): Promise<string[]> {
  const { tool } = context
  if (!isFileTool(tool)) return []
  return tool.kind === 'edit' ? tool.paths : await withContents(tool.paths, context)
}

export async function changedByCommand(command: Command, context: GuardContext): Promise<string[]> {
  const { program, writes, isRemote } = command
  if (isRemote) return []
  if (program === 'git') return [...writes, ...(await changedByGit(command, context))]
  const named = await pathsChanged(command, context)
  // One of an editor's operands is its script, which may look like a path.
  const files = EDIT_IN_PLACE.includes(program) ? named.filter((path) => existsSync(path)) : named
  const removed = await pathsRemoved(command, context)
  return [...writes, ...files, ...(await withContents(removed, context))].filter(
    (path) => !isDevice(path),
  )
}

async function changedByGit(command: Command, context: GuardContext): Promise<string[]> {
  const options = parseOptions(command.args, ['-b', '-B', '-s', '--source'])
  const [verb, ...operands] = options.operands
  const isIndexOnly = options.has('--cached', '--staged', '-S') && !options.has('--worktree', '-W')
  if (isIndexOnly) return []
  if (verb?.value === 'rm' || verb?.value === 'mv') {
    const paths = await namedPaths(command, operands, context)
    const target = verb.value === 'mv' ? paths.splice(-1) : []
    return [...target, ...(await withContents(paths, context))]
  }
  if (verb?.value !== 'restore' && verb?.value !== 'checkout') return []
  // An operand that names no file may be a branch.
  return (await namedPaths(command, operands, context)).filter((path) => existsSync(path))
}

async function withContents(paths: readonly string[], context: GuardContext): Promise<string[]> {
  const inside = await collect(context, paths, (path) => pathsBelow(path, context))
  return [...paths, ...inside]
}

/** Leaves out history and installed dependencies, whose files are not the user's own. */
export async function pathsBelow(top: string, context: GuardContext): Promise<string[]> {
  const enters = (folder: string): boolean =>
    !isToolFolder(folder) && !HISTORY_FOLDERS.has(basename(folder))
  if (!enters(top)) return []
  return await collect(context, walk(top, context, { enters, skipsDenied: true }), ({ path }) => [
    path,
  ])
}
