import { scriptOf } from './command.ts'
import { member, stringOf, type Value } from './document.ts'
import { finding, quoted, type Spot } from './finding.ts'
import type { Checking } from './folder.ts'

const MOST_SECONDS = 10
const FILE_FIELDS = ['$schema', 'description', 'version', 'hooks']
const GROUP_FIELDS = ['matcher', 'hooks']
const HANDLER_FIELDS = ['type', 'command', 'timeout']

/** What a plugin's hooks listen for and run. A group without a matcher has the empty one. */
export interface Wiring {
  triggers: { event: string; matcher: string; eventSpot: Spot; spot: Spot }[]
  scripts: { path: string; spot: Spot }[]
}

export function* checkHookFile(document: Value, wiring: Wiring): Checking {
  const events = member(document, 'hooks')
  if (events?.members) {
    yield* checkFields(document, FILE_FIELDS)
    yield* checkEvents(events, wiring)
  } else {
    yield finding('malformed', events ?? document, '"hooks" must be an object of events.')
  }
}

export function* checkEvents(events: Value, wiring: Wiring): Checking {
  for (const [event, groups] of events.members ?? []) {
    if (!groups.items) yield finding('malformed', groups, `${quoted(event)} must be a list.`)
    for (const group of groups.items ?? []) {
      const given = member(group, 'matcher')
      const matcher = given ? stringOf(given) : ''
      const spot = given ?? group
      if (matcher === undefined) yield finding('malformed', spot, '"matcher" must be a string.')
      else wiring.triggers.push({ event, matcher, eventSpot: groups, spot })
      yield* checkGroup(group, wiring)
    }
  }
}

function* checkGroup(group: Value, wiring: Wiring): Checking {
  const handlers = member(group, 'hooks')
  // Some hosts list handlers straight under the event, each with its own matcher.
  if (!handlers) return yield* checkHandler(group, [...HANDLER_FIELDS, 'matcher'], wiring)
  yield* checkFields(group, GROUP_FIELDS)
  if (!handlers.items) yield finding('malformed', handlers, '"hooks" must be a list of handlers.')
  for (const handler of handlers.items ?? []) yield* checkHandler(handler, HANDLER_FIELDS, wiring)
}

function* checkHandler(handler: Value, fields: string[], wiring: Wiring): Checking {
  if (!handler.members) return yield finding('malformed', handler, 'A handler must be an object.')
  const type = member(handler, 'type')
  if (type && type.literal !== 'command') {
    const name = stringOf(type)
    const message = name ? `The handler is of type ${quoted(name)}.` : '"type" names no type.'
    return yield finding('handler-type', type, message)
  }
  yield* checkFields(handler, fields)
  yield* checkTimeout(handler)

  const spot = member(handler, 'command') ?? handler
  const command = stringOf(spot)
  if (command === undefined) return yield finding('malformed', spot, '"command" must be a string.')
  const path = scriptOf(command)
  if (path) wiring.scripts.push({ path, spot })
  else yield finding('command', spot, `${quoted(command)} is not a plain run of a bundled script.`)
}

function* checkTimeout(handler: Value): Checking {
  const timeout = member(handler, 'timeout')
  const seconds = timeout?.literal
  if (!timeout) {
    yield finding('timeout', handler, "It has no timeout, so the host's long default applies.")
  } else if (typeof seconds !== 'number') {
    yield finding('timeout', timeout, 'The timeout is not a number.')
  } else if (seconds <= 0 || seconds > MOST_SECONDS) {
    yield finding('timeout', timeout, `The timeout is ${seconds} s.`)
  }
}

function* checkFields(holder: Value, allowed: string[]): Checking {
  for (const [name, value] of holder.members ?? []) {
    if (!allowed.includes(name)) yield finding('extra-field', value, `It has ${quoted(name)}.`)
  }
}
