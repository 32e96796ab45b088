import { refusalAt } from './answers.ts'
import { EVENT_NAMES, type EventName, isEventName, matchValuesAt } from './events.ts'
import { type Fields, fields, isFields } from './json.ts'
import { findHook, type HookOptions, type Need, type Plugin } from './plugin.ts'

export const LONGEST_TIMEOUT_SECONDS = 120
const PLUGIN_NAME = /^[\p{L}\p{N}@][\p{L}\p{N} ._@/:-]{0,63}$/u
/** What every host accepts, with room for the prefix that it adds. */
const TOOL_NAME = /^[A-Za-z][\w-]{0,47}$/

/** All that Belay needs to know of a plugin, without its code. */
export interface Manifest {
  name: string
  hooks: Partial<Record<EventName, HookOptions>>
  observes: boolean
  hasSettings: boolean
  variables?: readonly string[]
  needs?: readonly Need[]
}

/** An MCP tool as a client is told of it. */
export interface ToolDescription {
  name: string
  description: string
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] }
  annotations: {
    readOnlyHint: boolean
    destructiveHint: boolean
    idempotentHint: boolean
    openWorldHint: boolean
  }
}

export function manifestOf(plugin: Plugin): Manifest {
  const { name, observe, settings, variables, needs } = plugin
  const hooks: Manifest['hooks'] = {}
  for (const event of EVENT_NAMES) {
    const hook = findHook(plugin, event)
    if (hook) hooks[event] = { match: hook.match, timeout: hook.timeout, onFailure: hook.onFailure }
  }
  return { name, hooks, observes: !!observe, hasSettings: !!settings, variables, needs }
}

const areNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === 'string')

const areSchemas = (value: unknown): boolean =>
  isFields(value) && Object.values(value).every((schema) => fields(schema).kind === 'schema')

const areNeeds = (value: unknown): boolean =>
  Array.isArray(value) &&
  value.every((need) => isEventName(String(fields(need).event)) && 'to' in need)

const isFunction = (value: unknown): boolean => typeof value === 'function'

/** For each optional key, how to check it and what it must be. */
type Shape = Record<string, [isValid: (value: unknown) => boolean, expected: string]>

const SCHEMAS = 'an object with a schema for each key, such as { limit: v.number() }'

const PLUGIN: Shape = {
  settings: [areSchemas, SCHEMAS],
  repositorySettings: [areNames, 'a list of names'],
  variables: [areNames, 'a list of names'],
  needs: [areNeeds, 'a list of { event, effect, to }'],
  hooks: [isFields, 'an object, with an event for each key'],
  tools: [isFields, "an object, with a tool's name for each key"],
  observe: [isFunction, 'a function'],
}

const FLAG: Shape[string] = [(value) => typeof value === 'boolean', 'true or false']

const TOOL: Shape = {
  input: [areSchemas, SCHEMAS],
  readOnly: FLAG,
  destructive: FLAG,
  idempotent: FLAG,
  openWorld: FLAG,
}

/** Checks a plugin that no compiler has seen. Throws an error that says what to change. */
export function assertPlugin(plugin: unknown): asserts plugin is Plugin {
  if (!isFields(plugin)) throw new Error('it needs `export default definePlugin({ ... })`')
  rejectOtherKeys(plugin, ['name', ...Object.keys(PLUGIN)], 'a plugin')
  if (typeof plugin.name !== 'string' || !PLUGIN_NAME.test(plugin.name)) {
    throw new Error('its name must be up to 64 letters, digits, dots or dashes')
  }
  checkShape(plugin, PLUGIN, 'its')
  for (const [name, hook] of Object.entries(fields(plugin.hooks))) checkHook(name, hook)
  for (const [name, tool] of Object.entries(fields(plugin.tools))) checkTool(name, fields(tool))
}

function checkHook(name: string, hook: unknown): void {
  if (!isEventName(name)) {
    throw new Error(`'${name}' is no event; the events are ${EVENT_NAMES.join(', ')}`)
  }
  if (hook === undefined || isFunction(hook)) return
  const options = fields(hook)
  const values = matchValuesAt(name)
  const choices = refusalAt(name) ? ['report', 'refuse'] : ['report']
  const isMatch = (match: unknown): boolean =>
    Array.isArray(match) && match.every((value) => values?.includes(value))
  const shape: Shape = {
    match: [isMatch, `a list of ${values?.join(', ')}`],
    timeout: [(value) => typeof value === 'number' && value > 0, 'a number of seconds'],
    onFailure: [(value) => choices.includes(String(value)), `'${choices.join("' or '")}'`],
  }
  rejectOtherKeys(options, [...Object.keys(shape), 'run'], `the ${name} hook`)
  if (!isFunction(options.run)) throw new Error(`the ${name} hook needs a run function`)
  if (options.match !== undefined && !values) throw new Error(`the ${name} hook takes no match`)
  checkShape(options, shape, `the ${name} hook's`)
}

function checkTool(name: string, tool: Fields): void {
  if (!TOOL_NAME.test(name)) {
    throw new Error("a tool's name must be up to 48 letters, digits, underscores or dashes")
  }
  rejectOtherKeys(tool, ['description', ...Object.keys(TOOL), 'run'], `the ${name} tool`)
  if (typeof tool.description !== 'string' || !isFunction(tool.run)) {
    throw new Error(`the ${name} tool needs a description and a run function`)
  }
  checkShape(tool, TOOL, `the ${name} tool's`)
}

function checkShape(value: Fields, shape: Shape, whose: string): void {
  for (const [key, [isValid, expected]] of Object.entries(shape)) {
    if (value[key] !== undefined && !isValid(value[key])) {
      throw new Error(`${whose} ${key} must be ${expected}`)
    }
  }
}

function rejectOtherKeys(value: Fields, known: string[], what: string): void {
  const other = Object.keys(value).find((key) => !known.includes(key))
  if (other) throw new Error(`${what} has no '${other}'; it takes ${known.join(', ')}`)
}
