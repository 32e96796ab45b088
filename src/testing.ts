import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { configFrom } from './config/index.ts'
import { EFFECTS, type Variables } from './core/answers.ts'
import type { EventName, HookEvent } from './core/events.ts'
import type { Fields } from './core/json.ts'
import { assertPlugin, manifestOf } from './core/manifest.ts'
import type { MemoryService } from './core/memory.ts'
import { describeReport, isStopped, type Outcome, type Verdict } from './core/outcome.ts'
import type { Plugin } from './core/plugin.ts'
import { type EventFields, sampleEvent } from './core/sample.ts'
import { memoryService } from './plugins/memory/service.ts'
import { startRun } from './runtime/event-run.ts'
import { recordRun } from './runtime/record.ts'
import { runAndCommit } from './runtime/run-plugins.ts'
import { PluginRunner } from './runtime/runner/index.ts'
import type { Invocation, Task } from './runtime/runner/task.ts'
import { sourceOf } from './runtime/sources/steps.ts'
import { recordEvent } from './sessions/index.ts'
import { Store } from './store/store.ts'
import { homeAt } from './system/home.ts'

export type { EventFields } from './core/sample.ts'

/**
 * What an event came to. Keys with nothing to say are left out, so `{}` is "no objection".
 *
 * @example
 * const denied: Result = { decision: 'deny', reason: 'CI deploys production.' }
 */
export interface Result {
  decision?: Verdict['decision']
  reason?: string
  summary?: string
  context?: string
  continue?: string
  command?: string
  output?: string
  message?: string
  env?: Variables
  /** Failures, and answers that could not apply, in the words the user would read. */
  reports?: string[]
}

/**
 * Fields for every event of a test, and what the plugin finds in its context.
 *
 * @example
 * const options: TestOptions = { host: 'codex', settings: { limit: 3 }, env: { CI: 'true' } }
 */
export interface TestOptions extends EventFields {
  /** The plugin's table in `config.toml`. */
  settings?: Fields
  /** The agent's environment. */
  env?: Record<string, string>
  /** Whether the user has agreed to capture, so that `sessions` has prompts and replies. */
  capture?: boolean
}

/**
 * One plugin, with state, memories and sessions that exist only in memory.
 *
 * @example
 * await agent.memory.save({ text: 'Deploys need a ticket.' })
 * assert.match(await agent.call('find_rule', { query: 'deploy' }), /ticket/)
 */
export interface TestAgent {
  fire(name: EventName, fields?: EventFields): Promise<Result>
  /** Calls one of the plugin's MCP tools. Rejects with the error that the model would get. */
  call(tool: string, input?: Fields, fields?: EventFields): Promise<string>
  memory: MemoryService
}

/**
 * An agent for tests. It runs a plugin through the same code as a real event does.
 *
 * @example
 * const agent = testAgent(plugin)
 * assert.deepEqual(await agent.fire('pre-tool', { command: 'npm test' }), {})
 */
export function testAgent(plugin: Plugin, options: TestOptions = {}): TestAgent {
  assertPlugin(plugin)
  const { settings, env = {}, capture = false, ...defaults } = options
  // A folder that does not exist, so that nothing of the user's is read.
  const home = homeAt(join(tmpdir(), `belay-${randomUUID()}`))
  const store = Store.inMemory(home.root)
  const runner = new PluginRunner(home, store)
  const tables = { memory: { capture }, ...(settings && { [plugin.name]: settings }) }
  const config = configFrom({ user: { path: 'config.toml', tables } }).value

  function invocationOf(name: EventName, fields?: EventFields): Invocation {
    const event = sampleEvent(name, { id: randomUUID(), ...defaults, ...fields })
    return { event, config, env, off: [], effects: EFFECTS[name], dryRun: false }
  }

  const { projectId } = sampleEvent('session-start', defaults)
  return {
    memory: memoryService(store, { projectId, author: undefined, config, off: [], dryRun: false }),

    async fire(name, fields) {
      const run = startRun(invocationOf(name, fields))
      const call = (task: Task) => ({ perform: () => runner.perform(plugin, task) })
      const source = sourceOf(run, [{ manifest: manifestOf(plugin), call }])
      const outcome = await runAndCommit(run, [source])
      await recordRun({ record: (record) => recordEvent(home, store, record) }, run, outcome, 0)
      return resultOf(run.invocation.event, outcome)
    },

    async call(name, input = {}, fields) {
      const invocation = invocationOf('pre-tool', fields)
      const task = { ...invocation, type: 'tool', name, input, caller: invocation.event } as const
      const { value, error } = await runner.perform(plugin, task)
      if (error !== undefined) throw new Error(error)
      return String(value)
    },
  }
}

function resultOf(event: HookEvent, outcome: Outcome): Result {
  const { verdict, context, continuations, messages, env } = outcome
  const reports = outcome.reports.map((report) => describeReport(report, event.name))
  const result: Result = {
    decision: verdict?.decision,
    reason: verdict?.reason,
    summary: verdict?.summary,
    context: context[0]?.text,
    continue: 'continued' in event && event.continued ? undefined : continuations[0]?.text,
    command: isStopped(outcome) ? undefined : outcome.command?.text,
    output: outcome.output?.text,
    message: messages[0]?.text,
    env: Object.keys(env).length > 0 ? env : undefined,
    reports: reports.length > 0 ? reports : undefined,
  }
  return JSON.parse(JSON.stringify(result))
}
