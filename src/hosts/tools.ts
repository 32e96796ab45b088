import { resolve } from 'node:path'
import type { Tool, ToolKind } from '../core/events.ts'
import { fields, isFields, list, text } from '../core/json.ts'

/** A tool's kind, and which of its arguments hold a command line, paths or a patch. */
export interface ToolShape {
  kind: ToolKind
  command?: string
  paths?: string
  patch?: string
}

export type ToolTable = Readonly<Record<string, ToolShape>>

export interface Call {
  name: unknown
  input: unknown
  cwd: string | undefined
  id?: string
  mcp?: Tool['mcp']
}

const DEEPEST_INPUT = 256
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

export function describeTool(table: ToolTable, { name, input, cwd = '/', id, mcp }: Call): Tool {
  if (typeof name !== 'string') throw new Error('it names no tool')
  const shape: ToolShape = (!mcp && Object.hasOwn(table, name) && table[name]) || { kind: 'other' }
  const command = argumentOf(input, shape.command)
  if (shape.command && typeof command !== 'string') throw new Error('its command is not a string')
  const paths = new Set(pathsNamed(shape, input).map((path) => resolve(cwd, path)))
  return {
    kind: shape.kind,
    name,
    input: cutBelow(DEEPEST_INPUT, input),
    id,
    command: text(command),
    commands: [],
    paths: [...paths],
    mcp,
  }
}

/** A value nested without end could not be sent to a hook, and the call would pass unchecked. */
function cutBelow(depth: number, value: unknown): unknown {
  if (!Array.isArray(value) && !isFields(value)) return value
  if (depth === 0) return null
  const cut = (inner: unknown): unknown => cutBelow(depth - 1, inner)
  if (Array.isArray(value)) return value.map(cut)
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner)]))
}

/** The files that a call would change, as it names them. */
export function editedPaths(table: ToolTable, name: unknown, input: unknown): string[] {
  const shape = table[text(name) ?? '']
  return shape?.kind === 'edit' ? pathsNamed(shape, input) : []
}

function pathsNamed(shape: ToolShape, input: unknown): string[] {
  const patch = shape.patch && (text(input) ?? text(argumentOf(input, shape.patch)))
  const named = patch ? pathsInPatch(patch) : [argumentOf(input, shape.paths)].flat()
  return named.flatMap((path) => text(path) ?? [])
}

function argumentOf(input: unknown, key: string | undefined): unknown {
  return key ? fields(input)[key] : undefined
}

function pathsInPatch(patch: string): unknown[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim())
}

/** The text of a string, or of a list of content blocks. */
export function textOf(content: unknown): string | undefined {
  const texts = list(content).flatMap((block) => text(fields(block).text) ?? [])
  return text(content) ?? text(texts.join('\n'))
}

/** Splits a name of the form `mcp__server__tool`. */
export function mcpByPrefix(name: unknown): Tool['mcp'] {
  const [, server, tool] = text(name)?.match(/^mcp__(.+?)__(.+)$/) ?? []
  return server && tool ? { server, tool } : undefined
}
