import { type Fields, fields } from '../../core/json.ts'
import { EVENTS, type OverlayEvent } from './vocabulary.ts'

export function payloadKeys(event: OverlayEvent): string[] {
  return ['event', 'harness', 'cwd', ...EVENTS[event].keys]
}

/** The JSON for a hook, with only the keys that the specification lists for the event. */
export function payloadOf(event: OverlayEvent, known: Fields): string {
  const { kind, name, input } = fields(known.tool)
  const values: Fields = { ...known, event, tool: known.tool && { kind, name, input } }
  return JSON.stringify(Object.fromEntries(payloadKeys(event).map((key) => [key, values[key]])))
}
