import { klona } from 'klona/json'
import type { Command } from '../../core/command.ts'
import type { HookEvent } from '../../core/events.ts'
import { parseCommands } from '../../shell/tool.ts'

const parsed = new WeakMap<HookEvent, Command[]>()

/**
 * A plugin's own copy of an event, so that none can change what the next one sees. The command line
 * is parsed only if `commands` is read, and then once for all the copies.
 */
export function copyEvent(
  event: HookEvent,
  wrappers: readonly string[],
  env: NodeJS.ProcessEnv = {},
): HookEvent {
  const copy = klona(event)
  if (!('tool' in copy) || copy.tool.command === undefined) return copy
  const { cwd } = copy
  const { command: line, name } = copy.tool
  let own: Command[] | undefined
  copy.tool = {
    ...copy.tool,
    get commands(): Command[] {
      const shared = parsed.get(event) ?? parseCommands(line, cwd, wrappers, env, name)
      parsed.set(event, shared)
      own ??= klona(shared)
      return own
    },
    set commands(commands: Command[]) {
      own = commands
    },
  }
  return copy
}
