import { resolve } from 'node:path'
import type { Tool, ToolKind } from '../core/events.ts'
import { fields, isFields, list, text } from '../core/json.ts'
import { patchedFiles } from './patch.ts'

/** A tool's kind, and the names of the arguments that Belay reads. */
export interface ToolShape {
  kind: ToolKind
  /** Holds the command line. */
  command?: string
  /** Holds the folder to run the command in. */
  cwd?: string
  /** Each holds a path or a list of paths. */
  paths?: string | readonly string[]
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

/** Describes a call in the same terms for every host. Throws if the guard could not judge it. */
export function describeTool(table: ToolTable, { name, input, cwd = '/', id, mcp }: RawCall): Tool {
  if (typeof name !== 'string') throw new Error('it names no tool')
  const shape = findShape(table, { name, mcp })
  const command = readArgument(input, shape.command)
  if (shape.command && typeof command !== 'string') throw new Error('its command is not a string')
  const paths = new Set(readPaths(shape, input).map((path) => resolve(cwd, path)))
  return {
    kind: shape.kind,
    name,
    input: limitDepth(input, MAX_INPUT_DEPTH),
    id,
    command: text(command),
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
  const shape = findShape(table, { name: text(name) ?? '' })
  return shape.kind === 'edit' ? readPaths(shape, input) : []
}

/** The text of a string, or of a list of content blocks. */
export function contentText(content: unknown): string | undefined {
  const texts = list(content).flatMap((block) => text(fields(block).text) ?? [])
  return text(content) ?? text(texts.join('\n'))
}

/** An MCP tool is never one of the host's own, whatever it is called. */
function findShape(table: ToolTable, { name, mcp }: Pick<Tool, 'name' | 'mcp'>): ToolShape {
  const shape = !mcp && Object.hasOwn(table, name) ? table[name] : undefined
  return shape ?? { kind: 'other' }
}

function readPaths({ paths = [], patch }: ToolShape, input: unknown): string[] {
  const named = patch
    ? patchedFiles(text(input) ?? text(readArgument(input, patch)) ?? '').map(({ path }) => path)
    : [paths].flat().flatMap((key) => readArgument(input, key))
  return named.flatMap((path) => text(path) ?? [])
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
