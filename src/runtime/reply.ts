import { appendFileSync } from 'node:fs'
import { messageOf } from '../core/errors.ts'
import type { HookEvent } from '../core/events.ts'
import type { Reply } from '../core/host.ts'
import type { Outcome } from '../core/outcome.ts'
import { tidyReport } from './directive.ts'

/** Adds lines for the host's debug view, unless the error stream is carrying a refusal. */
export function aside(reply: Reply, lines: string[]): Reply {
  if (reply.exitCode !== 0 || lines.length === 0) return reply
  return { ...reply, stderr: lines.map((line) => `belay: ${line}\n`).join('') }
}

/** Returns what went wrong, if anything did. */
export function appendVariables({ append }: Reply): string | undefined {
  try {
    if (append) appendFileSync(append.file, append.text)
    return undefined
  } catch (error) {
    return tidyReport(`variables could not be handed to the host: ${messageOf(error)}`)
  }
}

/** The line that `BELAY_DEBUG` adds. */
export function traceOf(event: HookEvent, { runs }: Outcome): string {
  const steps = runs.map(({ source, ms, answer }) => {
    const keys = Object.entries(answer ?? {}).flatMap(([key, value]) => (value ? key : []))
    const said = answer ? (answer.decision ?? keys.join('+')) : 'failed'
    return `${source} ${said || 'nothing'} ${ms.toFixed(1)} ms`
  })
  return `${event.host} ${event.name}: ${steps.join(', ') || 'no hook applies'}`
}
