import { EFFECTS, type Variables } from './core/answers.ts'
import { dispatch, type Step } from './core/dispatch.ts'
import { type EventName, matches } from './core/events.ts'
import type { Json } from './core/json.ts'
import { manifestOf } from './core/manifest.ts'
import { describeReport, type Part, type Verdict } from './core/outcome.ts'
import { type HookContext, hookOf, type Plugin, type State } from './core/plugin.ts'
import { type Sketch, sampleEvent } from './core/sample.ts'
import { withParsedTool } from './shell/tool.ts'

export type { Sketch }

/** What an event came to. Keys with nothing to say are left out, so `{}` is "no objection". */
export interface Result {
  decision?: Verdict['decision']
  reason?: string
  context?: string
  continue?: string
  message?: string
  env?: Variables
  /** Failures, and answers that could not apply, in the words the user would read. */
  reports?: string[]
}

export interface TestAgent {
  fire: (name: EventName, sketch?: Sketch) => Promise<Result>
}

/** An agent that exists only in memory, and runs a plugin through the real dispatcher. */
export function testAgent(plugin: Plugin, defaults: Sketch = {}): TestAgent {
  manifestOf(plugin)
  const values = new Map<string, Json>()
  return {
    async fire(name, sketch) {
      const event = withParsedTool(sampleEvent(name, { ...defaults, ...sketch }))
      const context: HookContext = {
        state: { session: stateIn(values, [event.session]), user: stateIn(values, []) },
      }
      const hook = hookOf(plugin, name)
      const steps: Step[] = []
      if (hook && matches(hook.match, event)) {
        const run = (): unknown => hook.run(event, context)
        steps.push({ ...hook, source: plugin.name, may: EFFECTS[name], run })
      }
      const applies = EFFECTS[name].filter((effect) => effect !== 'ask' || event.attended)
      const outcome = await dispatch(name, steps, { applies, now: Date.now })
      await plugin.observe?.(event, structuredClone(outcome), context)

      const reports = outcome.reports.map((report) => describeReport(report, name))
      const result: Result = {
        decision: outcome.verdict?.decision,
        reason: outcome.verdict?.reason,
        context: textOf(outcome.context),
        continue:
          'continued' in event && event.continued ? undefined : textOf(outcome.continuations),
        message: textOf(outcome.messages),
        env: Object.keys(outcome.env).length > 0 ? outcome.env : undefined,
        reports: reports.length > 0 ? reports : undefined,
      }
      return JSON.parse(JSON.stringify(result))
    },
  }
}

function textOf(parts: Part[]): string | undefined {
  return parts[0]?.text
}

function stateIn(values: Map<string, Json>, scope: string[]): State {
  const slot = (key: string): string => JSON.stringify([...scope, key])
  const state: State = {
    get: <Value extends Json>(key: string) =>
      structuredClone(values.get(slot(key))) as Value | undefined,
    set: (key, value) => void values.set(slot(key), structuredClone(value)),
    delete: (key) => void values.delete(slot(key)),
    update(key, change) {
      const value = change(state.get(key))
      state.set(key, value)
      return value
    },
  }
  return state
}
