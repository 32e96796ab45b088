import { ALL } from '../config/switches.ts'
import type { EventBase } from '../core/events.ts'
import type { ToolDescription } from '../core/manifest.ts'
import { enabledBuiltins } from '../plugins/index.ts'
import { Lease } from './hook-process/lease.ts'
import { performInTime } from './runner/call.ts'
import { describeTools } from './runner/describe-tools.ts'
import { type Invocation, pickVariables, type TaskResult, type ToolTask } from './runner/task.ts'
import type { Runtime } from './runtime.ts'
import { logPrinted } from './sources/hook-files.ts'

export const TIMEOUT_SECONDS = 60

/** A tool of Belay's MCP server. */
export interface OfferedTool {
  plugin: string
  description: ToolDescription
  perform(task: ToolTask): Promise<TaskResult>
}

/**
 * The tools of every plugin, also of one that is switched off, since a host lists them only once.
 * Where two have one name, the plugin that runs first keeps it.
 */
export async function listTools(
  runtime: Runtime,
  invocation: Pick<Invocation<EventBase>, 'event' | 'config' | 'off'>,
): Promise<OfferedTool[]> {
  const { event, config, off } = invocation
  const builtins = enabledBuiltins(config).flatMap((plugin) =>
    describeTools(plugin).map((description) => ({
      plugin: plugin.name,
      description,
      perform: (task: ToolTask) => runtime.background.performBuiltin(plugin.name, task),
    })),
  )
  // Where Belay is off, not even the top level of a hook file runs.
  const all = off.includes(ALL) ? builtins : [...builtins, ...(await listFileTools(runtime, event))]
  const isFirst = ({ description }: OfferedTool, index: number): boolean =>
    all.findIndex((other) => other.description.name === description.name) === index
  return all.filter(isFirst)
}

async function listFileTools(runtime: Runtime, place: EventBase): Promise<OfferedTool[]> {
  const folders = [await runtime.userHooks.load(), await runtime.projectHooks.at(place).load()]
  return folders
    .flatMap(({ plugins }) => plugins)
    .flatMap((plugin) => {
      async function perform(task: ToolTask): Promise<TaskResult> {
        const lease = new Lease(runtime.pool)
        const env = pickVariables(task.env, plugin.manifest.variables)
        const result = await performInTime(lease.call({ ...task, env }, plugin), TIMEOUT_SECONDS)
        lease.end()
        return logPrinted(runtime.home, plugin, result)
      }
      const { manifest, tools = [] } = plugin
      return tools.map((description) => ({ plugin: manifest.name, description, perform }))
    })
}
