// A hook may replace a shell call's command. All hooks then run again, so that none is bypassed.
import { type Answer, checkAnswer } from '../core/answers.ts'
import type { Step } from '../core/dispatch.ts'
import type { HookEvent } from '../core/events.ts'
import { fields } from '../core/json.ts'
import type { Part, Run } from '../core/outcome.ts'
import type { EventRun } from './event-run.ts'

/** Keys that are typed into a running shell are not a command that could be replaced. */
export function canRewrite(event: HookEvent): boolean {
  if (event.name !== 'pre-tool' || event.tool.command === undefined) return false
  return fields(event.tool.input).command === event.tool.command
}

/** Makes the run about the new command. What hooks left for later was about the old one. */
export function rewrite(run: EventRun, { source, text: command }: Part): void {
  const { event } = run.invocation
  if (event.name !== 'pre-tool') return
  const replacements = run.entries.filter(({ status }) => status === 'replaced')
  run.entries.splice(0, Infinity, ...replacements)
  run.entries.push({ type: 'ACTION', by: source, status: 'replaced', command: event.tool.command })
  run.commits.length = 0
  // A new object, because what a command line would run is remembered for each event.
  const tool = { ...event.tool, command, input: { ...fields(event.tool.input), command } }
  run.invocation.event = { ...event, tool }
}

/** A hook replaces a command once. The rest of that answer stands, and it may still object. */
export function afterRewrites(step: Step, rewrites: readonly Run[]): Step {
  const earlier = rewrites.find(({ source }) => source === step.source)
  if (!earlier) return step
  async function run(): Promise<Answer> {
    const { decision, reason, summary } = checkAnswer(await step.run(), step.may)
    return {
      ...earlier?.answer,
      command: undefined,
      ...(decision && { decision, reason, summary }),
    }
  }
  return { ...step, run }
}
