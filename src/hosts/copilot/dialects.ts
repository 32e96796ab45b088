import type { Environment } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'

// Copilot speaks camelCase to its own hook files, and an imitation of Claude Code to Claude's.

const OWN_NAMES = new Map([
  ['UserPromptSubmit', 'userPromptSubmitted'],
  ['Stop', 'agentStop'],
])

/** An object of either dialect, with its own keys in snake case. */
export function snakeCased(object: unknown): Fields {
  const entries = Object.entries(fields(object))
  return Object.fromEntries(
    entries.map(([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value]),
  )
}

/**
 * Names the event in a look-alike payload. An agent started from Copilot's shell inherits
 * `COPILOT_CLI`, but only hooks get `COPILOT_PROJECT_DIR`, and Claude Code sends no timestamp.
 */
export function recognise(payload: Fields, env: Environment): string | undefined {
  if (!env.COPILOT_PROJECT_DIR || payload.timestamp === undefined) return undefined
  const name = text(payload.hook_event_name)
  // This one event comes without its name.
  if (!name) return payload.agentName && payload.agent_id ? 'subagentStart' : undefined
  return OWN_NAMES.get(name) ?? name.replace(/^./, (initial) => initial.toLowerCase())
}
