import type { HookEvent } from '../../core/events.ts'
import type { Fields } from '../../core/json.ts'
import type { Extras } from './protocol.ts'

/** Any tool in the payload is the shell. */
export function rehearse(event: HookEvent): Fields {
  const belay: Extras = { session: event.session, directory: event.cwd }
  if ('tool' in event) {
    const args = { command: event.tool.command }
    return { input: { tool: 'bash', args }, output: { args }, belay }
  }
  if (event.name === 'prompt') {
    return { output: { parts: [{ type: 'text', text: event.prompt }] }, belay }
  }
  if (event.name !== 'turn-end') return { belay }
  return { belay: { ...belay, prompt: event.prompt, reply: event.reply } }
}
