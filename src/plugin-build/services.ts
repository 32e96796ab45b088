import { EVENT_NAMES } from '../core/events.ts'
import { findHook, type Plugin } from '../core/plugin.ts'

/** The services that need Belay's databases, each with its methods. */
const NOT_CARRIED = { memory: 'get|list|search|save', sessions: 'list|entries|turns' }

/**
 * The services that the plugin uses and a built one lacks. A function that takes its context apart
 * names what it uses. One that keeps it whole may pass it on, so then all the code is searched.
 */
export function findMissingServices(plugin: Plugin, code: string): string[] {
  const hooks = EVENT_NAMES.map((name) => findHook(plugin, name))
  const runners = [...hooks, ...Object.values(plugin.tools ?? {})]
  const contexts = [
    ...runners.map((each) => parametersOf(each?.run)[1]),
    parametersOf(plugin.observe)[2],
  ].filter((context) => context !== undefined)
  const keepsWhole = contexts.some((context) => !context.startsWith('{') || context.includes('...'))

  return Object.entries(NOT_CARRIED).flatMap(([service, methods]) => {
    const isNamed = contexts.some((context) => new RegExp(`[{,]\\s*${service}\\b`).test(context))
    // The bundler numbers a name that two modules use.
    const isCalled = new RegExp(`\\b${service}\\d*\\??\\.(?:${methods})\\(`).test(code)
    return isNamed || (keepsWhole && isCalled) ? service : []
  })
}

/** The source of each parameter of a function, as the bundler printed it. */
function parametersOf(run: unknown): string[] {
  const source = typeof run === 'function' ? String(run) : '()'
  const parameters: string[] = []
  let [current, depth] = ['', 0]
  for (const character of source.slice(source.indexOf('(') + 1)) {
    if (depth === 0 && ',)'.includes(character)) {
      parameters.push(current.trim())
      if (character === ')') break
      current = ''
      continue
    }
    if ('([{'.includes(character)) depth++
    if (')]}'.includes(character)) depth--
    current += character
  }
  return parameters
}
