// Tells a built plugin's MCP server who calls it. Some hosts start it outside the project.
import { createHash } from 'node:crypto'
import type { HookEvent } from '../../core/events.ts'
import type { Caller, State } from '../../core/hook-context.ts'
import { fields } from '../../core/json.ts'
import { isCallTo } from '../../core/mcp-call.ts'
import { statesIn } from './state.ts'

const MOST_WAITING = 50
const KEY = 'announced calls'

type Announced = { call: string; caller: string }[]

export function announceCall(folder: string, plugin: string, event: HookEvent<'pre-tool'>): void {
  const { name: _, tool, ...caller } = event
  if (!tool.mcp || !isCallTo(tool, plugin)) return
  const announced = { call: keyOf(tool.mcp.tool, tool.input), caller: JSON.stringify(caller) }
  stateIn(folder).update<Announced>(KEY, (calls = []) => [...calls, announced].slice(-MOST_WAITING))
}

/** The latest caller of this tool with these arguments, since an earlier may have been refused. */
export function takeCaller(folder: string, tool: string, input: unknown): Caller | undefined {
  const key = keyOf(tool, input)
  let caller: string | undefined
  stateIn(folder).update<Announced>(KEY, (calls = []) => {
    const latest = calls.findLast(({ call }) => call === key)
    caller = latest?.caller
    return calls.filter((each) => each !== latest)
  })
  return caller === undefined ? undefined : JSON.parse(caller)
}

/** Hosts change the punctuation of a tool's name, and the order of its arguments. */
function keyOf(tool: string, input: unknown): string {
  const names = Object.keys(fields(input)).sort()
  const call = [tool.replace(/\W/g, '_'), names.map((name) => [name, fields(input)[name]])]
  return createHash('sha256').update(JSON.stringify(call)).digest('base64url')
}

function stateIn(folder: string): State {
  return statesIn(folder, { host: '', session: '', projectId: '' }, console.error).user
}
