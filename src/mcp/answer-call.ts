import { randomUUID } from 'node:crypto'
import { loadConfig } from '../config/index.ts'
import { ALL, isOff } from '../config/switches.ts'
import { messageOf, UserError } from '../core/errors.ts'
import type { EventBase } from '../core/events.ts'
import { MCP_SERVER } from '../core/host.ts'
import type { ToolDescription } from '../core/manifest.ts'
import { projectIdOf } from '../projects/index.ts'
import { switchedOff } from '../projects/switches.ts'
import { type McpCall, redeemTicket, type Ticket } from '../runtime/mcp-caller.ts'
import { listTools } from '../runtime/mcp-tools.ts'
import { recordOutsideEvent } from '../runtime/record.ts'
import { normalizeEnvironment } from '../runtime/request.ts'
import type { Invocation } from '../runtime/runner/task.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { log, tidyReport } from '../store/log.ts'
import type { Place } from '../system/project.ts'

/** The MCP server's own place and session, which stand in for those of an unknown caller. */
export interface McpServer {
  runtime: Runtime
  place: Place
  /** It was started in a plugin's folder, so only a ticket tells a call's project. */
  lacksProject?: boolean
  session: string
}

export async function describeTools(server: McpServer): Promise<ToolDescription[]> {
  const tools = await listTools(server.runtime, await invocationFor(server))
  return tools.map(({ description }) => description)
}

export async function answerCall(
  server: McpServer,
  call: McpCall,
): Promise<{ text: string; isError: boolean }> {
  try {
    return { text: await callTool(server, call), isError: false }
  } catch (error) {
    return { text: tidyReport(messageOf(error)), isError: true }
  }
}

async function callTool(server: McpServer, call: McpCall): Promise<string> {
  const { runtime } = server
  const { home, patientStore: store } = runtime
  const { name, input } = call
  store.dropReplaced()
  const ticket = redeemTicket(store, call)
  if (!ticket && server.lacksProject) {
    throw new UserError(
      "Belay's hooks did not see this call, so its project is unknown and nothing was done. " +
        'The user may have to approve the hooks in this agent.',
    )
  }
  const invocation = await invocationFor(server, ticket)
  const { event, off } = invocation

  const tools = await listTools(runtime, invocation)
  const tool = tools.find(({ description }) => description.name === name)
  if (off.includes(ALL) || (tool && isOff(off, tool.plugin))) {
    const what = off.includes(ALL) ? 'Belay' : `Belay's ${tool?.plugin} plugin`
    throw new UserError(
      `${what} is switched off here, by \`belay off\` or BELAY_OFF, so nothing was done. ` +
        'That is for the user to change.',
    )
  }
  if (!tool) throw new UserError(`Belay has no tool named ${JSON.stringify(name)}.`)

  await runtime.background.finishJoins(event.projectId)
  const caller = ticket && { ...ticket.caller, projectId: event.projectId }
  const result = await tool.perform({ ...invocation, type: 'tool', name, input, caller })
  const { warnings = [], entries = [] } = result
  const named = entries.map((entry) => ({ tool: `${MCP_SERVER}/${name}`, ...entry }))
  await recordOutsideEvent(home, store, invocation, { ...event, name: 'mcp' }, named)
  const { host, session } = event
  for (const warning of warnings) {
    log(home, { kind: 'failure', text: `${tool.plugin}: ${warning}`, host, session })
  }
  if (result.error !== undefined) throw new Error(result.error)
  return String(result.value)
}

async function invocationFor(
  { runtime: { home }, place, lacksProject, session }: McpServer,
  ticket?: Ticket,
): Promise<Invocation<EventBase>> {
  const unknown = { ...place, cwd: place.worktree, host: MCP_SERVER, session, attended: false }
  const caller = ticket?.caller ?? unknown
  const projectId = lacksProject && !ticket ? place.project : await projectIdOf(home, caller)
  // An id of its own, or the state would take the tool's writes for a replay of the event's.
  const event = { ...caller, id: randomUUID(), projectId }
  const env = normalizeEnvironment(process.env)
  const off = [...(ticket?.off ?? []), ...switchedOff(home, event, env.BELAY_OFF)]
  const config = loadConfig(home, event.worktree).value
  return { event, config, env, off, effects: [], dryRun: false }
}
