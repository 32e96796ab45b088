import { REFUSALS } from './answers.ts'
import { EVENT_NAMES, type EventName, isEventName, MATCH_VALUES } from './events.ts'
import { type Fields, fields, isFields } from './json.ts'
import type { HookSettings } from './plugin.ts'

export const LONGEST_TIMEOUT_SECONDS = 120
const PLUGIN_NAME = /^[\p{L}\p{N}@][\p{L}\p{N} ._@/:-]{0,63}$/u

/** All that the dispatcher needs to know of a plugin, without its code. */
export interface Manifest {
  name: string
  hooks: Partial<Record<EventName, HookSettings>>
  observes: boolean
}

/** Checks a plugin that no compiler has seen. Throws an error that says what to change. */
export function manifestOf(plugin: unknown): Manifest {
  if (!isFields(plugin)) throw new Error('it needs `export default definePlugin({ ... })`')
  rejectOtherKeys(plugin, ['name', 'hooks', 'observe'], 'a plugin')
  if (typeof plugin.name !== 'string' || !PLUGIN_NAME.test(plugin.name)) {
    throw new Error('its name must be up to 64 letters, digits, dots or dashes')
  }
  if (plugin.hooks !== undefined && !isFields(plugin.hooks)) {
    throw new Error('its hooks must be an object, with an event for each key')
  }
  if (plugin.observe !== undefined && typeof plugin.observe !== 'function') {
    throw new Error('its observe must be a function')
  }
  const hooks: Manifest['hooks'] = {}
  for (const [name, hook] of Object.entries(fields(plugin.hooks))) {
    if (!isEventName(name)) {
      throw new Error(`'${name}' is no event; the events are ${EVENT_NAMES.join(', ')}`)
    }
    if (hook === undefined) continue
    hooks[name] = typeof hook === 'function' ? {} : settingsOf(name, fields(hook))
  }
  return { name: plugin.name, hooks, observes: typeof plugin.observe === 'function' }
}

function settingsOf(name: EventName, hook: Fields): HookSettings {
  const { match, timeout, onFailure = 'report', run } = hook
  rejectOtherKeys(hook, ['match', 'timeout', 'onFailure', 'run'], `the ${name} hook`)
  if (typeof run !== 'function') throw new Error(`the ${name} hook needs a run function`)
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0)) {
    throw new Error(`the ${name} hook's timeout must be a number of seconds`)
  }
  if (onFailure !== 'report' && !(onFailure === 'refuse' && REFUSALS[name])) {
    const choices = REFUSALS[name] ? "'report' or 'refuse'" : "'report'"
    throw new Error(`the ${name} hook's onFailure must be ${choices}`)
  }
  return { match: matchOf(name, match), timeout, onFailure }
}

function matchOf(name: EventName, match: unknown): string[] | undefined {
  if (match === undefined) return undefined
  const values = MATCH_VALUES[name]
  if (!values) throw new Error(`the ${name} hook takes no match`)
  if (Array.isArray(match) && match.every((value) => values.includes(value))) return match
  throw new Error(`the ${name} hook's match must be a list of ${values.join(', ')}`)
}

function rejectOtherKeys(value: Fields, known: string[], what: string): void {
  const other = Object.keys(value).find((key) => !known.includes(key))
  if (other) throw new Error(`${what} has no '${other}'; it takes ${known.join(', ')}`)
}
