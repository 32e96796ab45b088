import { randomUUID } from 'node:crypto'
import * as v from 'valibot'
import { loadConfig } from '../config/index.ts'
import { ALL, isOff } from '../config/switches.ts'
import { messageOf, UserError } from '../core/errors.ts'
import { MCP_SERVER } from '../core/host.ts'
import { fields } from '../core/json.ts'
import { JOINERS } from '../plugins/joiners.ts'
import type { BuiltinTool } from '../plugins/tool.ts'
import { projectIdOf } from '../projects/index.ts'
import { finishJoins } from '../projects/join.ts'
import { switchedOff } from '../projects/switches.ts'
import { inContext } from '../runtime/builtins.ts'
import { type Call, redeem } from '../runtime/calls.ts'
import { tidyReport } from '../runtime/directive.ts'
import { offeredTools } from '../runtime/tools.ts'
import { recordEntries } from '../sessions/index.ts'
import { log } from '../store/log.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'

/** Where the server runs. Its place and session stand in for those of an unknown caller. */
export interface Site {
  home: Home
  store: Store
  place: Place
  session: string
}

export async function answerCall(
  site: Site,
  call: Call,
): Promise<{ text: string; isError: boolean }> {
  try {
    return { text: await run(site, call), isError: false }
  } catch (error) {
    return { text: tidyReport(explain(error, site.home)), isError: true }
  }
}

async function run({ home, store, place, session }: Site, call: Call): Promise<string> {
  store.dropReplaced()
  const ticket = redeem(store, call)
  const caller = ticket?.caller
  const { project, worktree } = caller ?? place
  const projectId = await projectIdOf(home, { project, worktree })
  const config = loadConfig(home, worktree).value
  const off = [
    ...(ticket?.off ?? []),
    ...switchedOff(home, { worktree, projectId }, process.env.BELAY_OFF),
  ]

  const offer = (await offeredTools(config)).find(({ tool }) => tool.name === call.name)
  if (!offer) throw new UserError(`Belay has no tool named ${JSON.stringify(call.name)}.`)
  const { plugin, tool } = offer
  if (isOff(off, plugin)) {
    const what = off.includes(ALL) ? 'Belay' : `Belay's ${plugin} plugin`
    throw new UserError(
      `${what} is switched off here, by \`belay off\` or BELAY_OFF, so nothing was done. ` +
        'That is for the user to change.',
    )
  }
  if (tool.needsCaller && !caller) {
    throw new UserError(
      `${tool.name} must know the session that calls it, and Belay's hook did not announce this ` +
        'call, or it was made before. The user can run `belay doctor` to check the hooks.',
    )
  }
  const input = parseInput(tool, call)
  await finishJoins(home, store, projectId, JOINERS)

  // An id of its own, or the state would take the tool's writes for a replay of the event's.
  const event = { host: MCP_SERVER, session, ...caller, id: randomUUID() }
  const services = { home, store, config, off, effects: [], dryRun: false }
  const { answer, warnings, happenings } = await inContext(plugin, event, services, (context) =>
    tool.run(input, { ...context, project: projectId, caller }),
  )
  try {
    const named = happenings.map((each) => ({ tool: `${MCP_SERVER}/${tool.name}`, ...each }))
    const source = { ...event, name: 'mcp', project, projectId }
    if (!isOff(off, 'audit'))
      await recordEntries(home, store, { source, entries: named, retention: config.audit })
  } catch (error) {
    warnings.push(`its audit entry could not be written: ${messageOf(error)}`)
  }
  for (const trouble of warnings) {
    log(home, {
      kind: 'failure',
      text: `${plugin}: ${trouble}`,
      host: event.host,
      session: event.session,
    })
  }
  return String(answer)
}

/** Keys outside the schema, such as the stamp, are dropped. */
function parseInput(tool: BuiltinTool, { input }: Call): Record<string, unknown> {
  const result = v.safeParse(tool.input, input, { abortEarly: true })
  if (result.success) return result.output
  const [issue] = result.issues
  const fault = issue.input === undefined ? 'is required' : `is not valid. ${issue.message}`
  throw new UserError(`The argument "${v.getDotPath(issue)}" of ${tool.name} ${fault}.`)
}

/** SQLite's own errors name neither the file nor a remedy. */
function explain(error: unknown, { root }: Home): string {
  if (fields(error).errcode === undefined) return messageOf(error)
  return (
    `A database in ${root} cannot be used (${messageOf(error)}) and is left as it is. ` +
    'The user can run `belay doctor` to check it.'
  )
}
