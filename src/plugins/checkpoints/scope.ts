// What a call may change: the whole work tree unless it is a file tool, and the paths that it names.
import { existsSync } from 'node:fs'
import { opendir } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Command } from '../../core/command.ts'
import type { Tool } from '../../core/events.ts'
import { fields } from '../../core/json.ts'
import { words } from '../../core/text.ts'
import { expandGlob } from '../../shell/glob.ts'
import { redact } from '../../store/redact.ts'
import { isWithin, pathFrom } from '../../system/paths.ts'
import { ancestorsOf, canonical } from '../../system/project.ts'
import { isDevice, isFileTool, isReader } from './read-only.ts'
import { type Scope, stampAt } from './scan.ts'

/** Beyond these, a shell call's files are still kept if they are in the tree. */
const MOST_NAMED = 1000
const MOST_FOLDERS_LISTED = 100
const LONGEST_PATH = 1000

/** Programs that change the paths in their arguments, and no others. */
const FILE_PROGRAMS = new Set(words('chmod cp mkdir mv rm rmdir sed tee touch truncate unlink'))

export interface CallScope extends Scope {
  /** Its programs write nothing but the `paths`. */
  namesAll?: boolean
}

export async function scopeOf(tool: Tool, root: string): Promise<CallScope> {
  if (isFileTool(tool) && tool.paths.length > 0) {
    return { isWholeTree: false, paths: [...new Set(tool.paths.flatMap(pathsToWatch))] }
  }
  const paths = new Set<string>()
  const written = new Set(tool.commands.flatMap(({ writes }) => writes))
  let namesAll = tool.commands.length > 0 && tool.commands.every(writesOnlyWhatItNames)
  for await (const named of pathsNamedBy(tool)) {
    for (const path of pathsToWatch(named)) {
      if (isWorthNoting(path, root, namesAll || written.has(named))) paths.add(path)
      else if (!isDevice(path)) namesAll = false
    }
    if (paths.size >= MOST_NAMED) return { isWholeTree: true, paths: [...paths] }
  }
  return { isWholeTree: true, paths: [...paths], namesAll }
}

function writesOnlyWhatItNames(command: Command): boolean {
  const { program, path, args, cwd, via, unknown, globs, writes, isApproximate } = command
  if (cwd === undefined || writes.some((target) => /[$`*]/.test(target))) return false
  if (isReader(command)) return true
  const isSpelledOut = via.length + unknown.length + globs.length === 0 && !isApproximate
  const makesBackups = args.some((arg) => /^(?:-i.|--in-place=|-b$|--backup)/.test(arg))
  return FILE_PROGRAMS.has(program) && path === undefined && isSpelledOut && !makesBackups
}

/** The path with its folder's links resolved. If it is a link itself, it still names that link. */
export function withoutLinksAbove(path: string): string {
  return join(canonical(dirname(path)), basename(path))
}

/** A link and what it leads to. For a path in new folders, the first of those folders. */
function pathsToWatch(path: string): string[] {
  const itself = withoutLinksAbove(path)
  const firstNew = [...ancestorsOf(itself)].find((each) => existsSync(dirname(each))) ?? itself
  return firstNew === itself ? [itself, canonical(itself)] : [firstNew]
}

/** Any word may be a path. One that names nothing yet may also be a message or a secret. */
function isWorthNoting(path: string, root: string, mayBeWritten: boolean): boolean {
  if (isDevice(path) || isWithin(root, path)) return false
  if (stampAt(path)) return true
  return (mayBeWritten || !isWithin(path, root)) && redact(path) === path
}

async function* pathsNamedBy(tool: Tool): AsyncGenerator<string> {
  const inputs = tool.mcp ? Object.values(fields(tool.input)).flat() : []
  for (const value of inputs) {
    if (typeof value === 'string' && isAbsolute(value) && mayBePath(value)) yield value
  }
  for (const command of tool.commands.filter(({ isRemote }) => !isRemote)) {
    yield* command.writes.filter((path) => isAbsolute(path))
    if (!isReader(command)) yield* pathsInArguments(command)
  }
}

async function* pathsInArguments({ args, globs, unknown, cwd }: Command): AsyncGenerator<string> {
  for (const [position, arg] of args.slice(0, MOST_NAMED).entries()) {
    const word = arg.replace(/^[\w-]+=/, '')
    const isKnown = !unknown.includes(position) && (cwd !== undefined || isAbsolute(word))
    if (!isKnown || word.startsWith('-') || !mayBePath(word)) continue
    if (globs.includes(position)) yield* expandGlob(word, cwd ?? '/', { list: boundedLister() })
    else yield pathFrom(cwd ?? '/', word)
  }
}

function mayBePath(word: string): boolean {
  return word !== '' && word.length < LONGEST_PATH && !/[\n\0]|:\/\//.test(word)
}

function boundedLister(): Parameters<typeof expandGlob>[2]['list'] {
  let listed = 0
  return async function* (folder) {
    if (listed++ < MOST_FOLDERS_LISTED) yield* await opendir(folder).catch(() => [])
  }
}
