import { appendFileSync } from 'node:fs'
import { messageOf } from '../core/errors.ts'
import type { Reply } from '../core/host.ts'
import { log, tidyReport } from '../store/log.ts'
import type { Home } from '../system/home.ts'
import type { Committed } from './commit.ts'
import { type Incoming, withStderr } from './decode.ts'

/** Encodes the answer for the host, and logs what went wrong on the way to it. */
export function reply(home: Home, incoming: Incoming, committed: Committed): Reply {
  const { host, session } = committed.event
  const lines = [...committed.log]
  const encoded = incoming.encode(committed.answer)
  try {
    if (encoded.append) appendFileSync(encoded.append.file, encoded.append.text)
  } catch (error) {
    const text = tidyReport(`variables could not be handed to the host: ${messageOf(error)}`)
    lines.push({ kind: 'failure', text })
  }
  if (incoming.request.env.BELAY_DEBUG) lines.push({ kind: 'debug', text: describeRuns(committed) })
  for (const line of lines) log(home, { ...line, host, session })
  return withStderr(
    encoded,
    lines.map(({ text }) => text),
  )
}

function describeRuns({ event, outcome }: Committed): string {
  const runs = outcome.runs.map(({ source, ms, answer }) => {
    const keys = Object.entries(answer ?? {}).flatMap(([key, value]) => (value ? key : []))
    const said = answer ? (answer.decision ?? keys.join('+')) : 'failed'
    return `${source} ${said || 'nothing'} ${ms.toFixed(1)} ms`
  })
  return `${event.host} ${event.name}: ${runs.join(', ') || 'no hook applies'}`
}
