import { resolve } from 'node:path'
import type { EventData } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { endingOf, preCompact, promptOf, sessionStart } from '../occurrence.ts'
import { postTool, SHELL, toolOf } from './tools.ts'

/** Gemini escapes every `<` inside the tag. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>\s*/g
const NO_REPLY = '[no response text]'

export function decode(signal: HostEvent): Decoded | undefined {
  const { name, payload } = signal
  // An automatic compression is announced before every request, though none takes place.
  if (name === 'pre-compact' && payload.trigger !== 'manual') return undefined
  return {
    data: occurrenceOf(signal),
    facts: {},
    session: text(payload.session_id),
    cwd: cwdOf(payload),
    workspace: text(payload.cwd),
    attended: false,
    transcript: text(payload.transcript_path),
    dedupeKey: text(payload.timestamp),
  }
}

/** A prompt as it was typed, without what hooks added to it. */
export function typed(prompt: string): string {
  return prompt.replace(HOOK_CONTEXT, '')
}

function cwdOf({ cwd, tool_name, tool_input }: Fields): string | undefined {
  const folder = tool_name === SHELL && text(fields(tool_input).dir_path)
  return folder ? resolve(text(cwd) ?? '/', folder) : text(cwd)
}

function occurrenceOf({ name, payload }: HostEvent): EventData {
  switch (name) {
    case 'session-start':
      return sessionStart(payload.source)
    case 'prompt':
      return { name, prompt: typed(promptOf(payload.prompt).prompt) }
    case 'pre-tool':
      return { name, tool: toolOf(payload) }
    case 'post-tool':
      return postTool(payload)
    case 'pre-compact':
      return preCompact(payload.trigger)
    case 'turn-end':
      return turnEnd(payload)
    default:
      return { name: 'session-end' }
  }
}

function turnEnd(payload: Fields): EventData {
  const prompt = text(typed(text(payload.prompt) ?? ''))
  const reply = payload.prompt_response === NO_REPLY ? undefined : text(payload.prompt_response)
  return { name: 'turn-end', ...endingOf(payload), prompt, reply }
}
