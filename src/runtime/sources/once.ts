// A hook that is registered twice gets each event twice. The first copy runs the user's code, whose
// side effects Belay cannot undo; the second waits and gives the same answers.
import type { Step } from '../../core/dispatch.ts'
import { HookFailure } from '../../core/failure.ts'
import type { Outcome } from '../../core/outcome.ts'
import type { Answers, Dedupe } from '../dedupe.ts'
import type { PluginSource } from '../event-run.ts'

export interface VersionedSource extends PluginSource {
  /** Once it is open, a text that changes with its code. Empty if it has none. */
  version(): string
}

/** The source itself for the first copy of an event, and for a second, a replay of its answers. */
export function oncePerEvent(
  source: VersionedSource,
  eventId: string,
  dedupe: Dedupe,
): PluginSource {
  let first: { key: string; steps: Step[] } | undefined
  let earlier: Answers | undefined
  return {
    async open() {
      const steps = await source.open()
      if (source.version() === '') return steps
      const key = `${eventId} ${source.version()}`
      // After a rewrite the source is opened again, and must not wait for itself.
      earlier ??= first ? undefined : await dedupe.join(key)
      const answers = earlier
      if (answers) return steps.map((step) => replay(step, answers))
      first = { key, steps }
      return steps
    },

    async observe(outcome) {
      if (!earlier) await source.observe?.(outcome)
    },

    async close(outcome) {
      await source.close?.(outcome)
      if (!first) return
      // Answers are stored redacted, which would spoil a command or an output.
      const canReplay = outcome.runs.every(
        ({ answer }) => (answer?.command ?? answer?.output) === undefined,
      )
      await dedupe.settle(first.key, canReplay ? answersOf(first.steps, outcome) : undefined)
    },
  }
}

function answersOf(steps: readonly Step[], { runs, reports }: Outcome): Answers {
  const answers: Answers = {}
  for (const { source, answer } of runs) {
    if (answer && Object.keys(answer).length > 0) answers[source] = { answer }
  }
  for (const report of reports) if (report.id === 'hook-failed') answers[report.source] = report
  return Object.fromEntries(
    Object.entries(answers).filter(([source]) => steps.some((step) => step.source === source)),
  )
}

function replay({ source, may, onFailure }: Step, answers: Answers): Step {
  const run = (): unknown => {
    const { answer, cause, detail = '' } = answers[source] ?? {}
    if (cause) throw new HookFailure(cause, detail)
    return answer
  }
  return { source, may, onFailure, run }
}
