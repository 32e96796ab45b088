import { resolve } from 'node:path'
import type { Tool, ToolKind } from '../core/events.ts'
import { type Fields, fields, isFields, list, text } from '../core/json.ts'
import { patchedFiles } from './patch.ts'

/** A tool's kind, and the names of the arguments that Belay reads. */
export interface ToolShape {
  kind: ToolKind
  /** Holds the command line. */
  command?: string
  /** A call may come without a command. It then runs none, and its kind is `other`. */
  isCommandOptional?: boolean
  /** For a tool that types into a running shell: turns its keystrokes into a command line. */
  parseKeys?: (keys: string) => string
  /** Holds the folder to run the command in. */
  cwd?: string
  /** Each holds a path or a list of paths. */
  paths?: string | readonly string[]
  /** For a tool whose paths are not in fixed arguments: the values that may be paths. */
  findPaths?: (input: unknown) => unknown[]
  /** For a tool that takes more than plain paths: the path that it means. */
  parsePath?: (path: string) => string
  /** Holds a patch, unless the whole input is the patch. */
  patch?: string
}

/** A host's tools, by name. */
export type ToolTable = Readonly<Record<string, ToolShape>>

/** A tool call as a payload gives it. */
interface RawCall {
  name: unknown
  input: unknown
  cwd: string | undefined
  id?: string
  mcp?: Tool['mcp']
}

const MAX_INPUT_DEPTH = 256
const OTHER: ToolShape = { kind: 'other' }

/**
 * Hosts gain tools faster than Belay learns of them. To take a `command` for a shell's costs a
 * needless stop at worst, while a shell that goes unguarded can cost the user's work.
 */
const UNKNOWN: ToolShape = { kind: 'execute', command: 'command', isCommandOptional: true }

/** Entries for tools that are known to run no shell command, and that have no kind of their own. */
export function otherTools(...names: string[]): ToolTable {
  return Object.fromEntries(names.map((name) => [name, OTHER]))
}

/** Describes a call in the same terms for every host. Throws if the guard could not judge it. */
export function describeTool(table: ToolTable, { name, input, cwd = '/', id, mcp }: RawCall): Tool {
  if (typeof name !== 'string') throw new Error('it names no tool')
  const shape = findShape(table, { name, input, mcp })
  const paths = new Set(readPaths(shape, input).map((path) => resolve(cwd, path)))
  return {
    kind: shape.kind,
    name,
    input: limitDepth(input, MAX_INPUT_DEPTH),
    id,
    command: readCommand(shape, input),
    commands: [],
    paths: [...paths],
    mcp,
  }
}

/** The folder that a call names for itself, or else the session's. */
export function workingFolder(table: ToolTable, tool: Tool, cwd?: string): string | undefined {
  const folder = text(readArgument(tool.input, findShape(table, tool).cwd))
  return folder ? resolve(cwd ?? '/', folder) : cwd
}

/** The files that a call would change, as it names them. */
export function editedPaths(table: ToolTable, name: unknown, input: unknown): string[] {
  const shape = findShape(table, { name: text(name) ?? '', input })
  return shape.kind === 'edit' ? readPaths(shape, input) : []
}

/** The text of a string, or of a list of content blocks. */
export function contentText(content: unknown): string | undefined {
  const texts = list(content).flatMap((block) => text(fields(block).text) ?? [])
  return text(content) ?? text(texts.join('\n'))
}

export function findBlocks(content: unknown, type: string): Fields[] {
  return list(content)
    .map(fields)
    .filter((block) => block.type === type)
}

function findShape(table: ToolTable, call: Pick<Tool, 'name' | 'input' | 'mcp'>): ToolShape {
  // An MCP tool is never one of the host's own, whatever it is called.
  if (call.mcp) return OTHER
  const shape = (Object.hasOwn(table, call.name) && table[call.name]) || UNKNOWN
  const hasCommand = typeof readArgument(call.input, shape.command) === 'string'
  return shape.isCommandOptional && !hasCommand ? OTHER : shape
}

function readCommand({ command: key, parseKeys }: ToolShape, input: unknown): string | undefined {
  if (!key) return undefined
  const command = readArgument(input, key)
  if (typeof command !== 'string') throw new Error('its command is not a string')
  return text(parseKeys?.(command) ?? command)
}

function readPaths(shape: ToolShape, input: unknown): string[] {
  const { paths = [], patch, findPaths, parsePath } = shape
  const named = patch
    ? patchedFiles(text(input) ?? text(readArgument(input, patch)) ?? '').map(({ path }) => path)
    : (findPaths?.(input) ?? [paths].flat().flatMap((key) => readArgument(input, key)))
  return named.flatMap((path) => text(path) ?? []).map((path) => parsePath?.(path) ?? path)
}

function readArgument(input: unknown, key: string | undefined): unknown {
  return key ? fields(input)[key] : undefined
}

/** A value that is nested too deeply cannot be sent to a hook, so the call would go unchecked. */
function limitDepth(value: unknown, depth: number): unknown {
  if (!Array.isArray(value) && !isFields(value)) return value
  if (depth === 0) return null
  const limit = (inner: unknown): unknown => limitDepth(inner, depth - 1)
  if (Array.isArray(value)) return value.map(limit)
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, limit(inner)]))
}
