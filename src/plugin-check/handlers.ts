import { COMMON_FORMAT, type HookFormat } from '../hosts/plugin-layouts.ts'
import { scriptOf } from './command.ts'
import { type JsonNode, member, stringOf } from './document.ts'
import { finding, quoted, type SourceLocation } from './finding.ts'
import type { Checking } from './folder.ts'
import { checkPrograms } from './programs.ts'

const MOST_SECONDS = 10
const FILE_FIELDS = ['$schema', 'description', 'version', 'hooks']
/** The last two are Copilot's. They count as extra fields, but their commands are judged too. */
const COMMAND_FIELDS = ['command', 'bash', 'powershell']
const GROUP_FIELDS = ['matcher', 'hooks']

/** What a plugin's hooks listen for and run. A group without a matcher has the empty one. */
export interface DeclaredHooks {
  triggers: {
    event: string
    matcher: string
    eventSpot: SourceLocation
    location: SourceLocation
  }[]
  scripts: { path: string; location: SourceLocation }[]
}

export function* checkHookFile(
  document: JsonNode,
  declared: DeclaredHooks,
  format: HookFormat,
): Checking {
  const events = member(document, 'hooks')
  if (events?.members) {
    yield* checkFields(document, FILE_FIELDS)
    yield* checkEvents(events, declared, format)
  } else {
    yield finding('malformed', events ?? document, '"hooks" must be an object of events.')
  }
}

export function* checkEvents(
  events: JsonNode,
  declared: DeclaredHooks,
  format = COMMON_FORMAT,
): Checking {
  for (const [event, groups] of events.members ?? []) {
    if (!groups.items) yield finding('malformed', groups, `${quoted(event)} must be a list.`)
    for (const group of groups.items ?? []) {
      const given = member(group, 'matcher')
      const matcher = given ? stringOf(given) : ''
      const location = given ?? group
      if (matcher === undefined) yield finding('malformed', location, '"matcher" must be a string.')
      else declared.triggers.push({ event, matcher, eventSpot: groups, location })
      yield* checkGroup(group, declared, format)
    }
  }
}

function* checkGroup(group: JsonNode, declared: DeclaredHooks, format: HookFormat): Checking {
  const handlers = member(group, 'hooks')
  // Some hosts list handlers straight under the event, each with its own matcher.
  if (!handlers) {
    return yield* checkHandler(group, declared, {
      ...format,
      fields: [...format.fields, 'matcher'],
    })
  }
  yield* checkFields(group, GROUP_FIELDS)
  if (!handlers.items) yield finding('malformed', handlers, '"hooks" must be a list of handlers.')
  for (const handler of handlers.items ?? []) yield* checkHandler(handler, declared, format)
}

function* checkHandler(handler: JsonNode, declared: DeclaredHooks, format: HookFormat): Checking {
  if (!handler.members) return yield finding('malformed', handler, 'A handler must be an object.')
  const type = member(handler, 'type')
  if (type && type.literal !== 'command') {
    const name = stringOf(type)
    const message = name ? `The handler is of type ${quoted(name)}.` : '"type" names no type.'
    return yield finding('handler-type', type, message)
  }
  yield* checkFields(handler, format.fields)
  yield* checkTimeout(handler, format)

  const [location = handler] = COMMAND_FIELDS.flatMap((field) => member(handler, field) ?? [])
  const command = stringOf(location)
  if (command === undefined) {
    return yield finding('malformed', location, '"command" must be a string.')
  }
  // As the host reads it, since JSON's escapes can hide a name from the search of its file.
  yield* checkPrograms(location, command)
  const path = scriptOf(command)
  if (path) {
    declared.scripts.push({ path, location })
  } else {
    yield finding('command', location, `${quoted(command)} is not a plain run of a bundled script.`)
  }
}

function* checkTimeout(handler: JsonNode, { unitsPerSecond }: HookFormat): Checking {
  const timeout = member(handler, 'timeout')
  const seconds =
    typeof timeout?.literal === 'number' ? timeout.literal / unitsPerSecond : undefined
  if (!timeout) {
    yield finding('timeout', handler, "It has no timeout, so the host's long default applies.")
  } else if (seconds === undefined) {
    yield finding('timeout', timeout, 'The timeout is not a number.')
  } else if (seconds <= 0 || seconds > MOST_SECONDS) {
    yield finding('timeout', timeout, `The timeout is ${seconds} s.`)
  }
}

function* checkFields(holder: JsonNode, allowed: string[]): Checking {
  for (const [name, value] of holder.members ?? []) {
    if (!allowed.includes(name)) yield finding('extra-field', value, `It has ${quoted(name)}.`)
  }
}
