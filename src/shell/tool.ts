import { homedir } from 'node:os'
import type { Command } from '../core/command.ts'
import type { HookEvent } from '../core/events.ts'
import { analyse } from './index.ts'

/** The event with its tool's `commands`, parsed on first use. */
export function withParsedTool<Event extends HookEvent>(
  event: Event,
  wrappers: readonly string[] = [],
): Event {
  const line = 'tool' in event ? event.tool.command : undefined
  if (!('tool' in event) || line === undefined) return event
  let commands: Command[] | undefined
  const tool = {
    ...event.tool,
    get commands(): Command[] {
      commands ??= analyse(line, { cwd: event.cwd, home: homedir(), wrappers })
      return commands
    },
  }
  return { ...event, tool: Object.freeze(tool) }
}
