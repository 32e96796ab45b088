import type { VNode } from 'preact'
import { count } from '../../../core/text.ts'
import type { Usage } from '../../shapes.ts'
import { milliseconds } from '../format.ts'
import { useCall } from '../live.ts'
import { Empty, Failure, HostTag, Panel } from '../parts.tsx'
import { usePlace } from '../place.ts'
import { Findings } from './findings.tsx'
import { ContextPlot, contextOf, LatencyPlot } from './plots.tsx'

export function HealthView(): VNode {
  const { project } = usePlace()
  const { data, error } = useCall('usage', { project })
  return (
    <div class="stack">
      {data ? (
        <div class="pair">
          <Latency usage={data} />
          <Context usage={data} />
        </div>
      ) : (
        <Failure error={error} />
      )}
      <Findings project={project} />
    </div>
  )
}

function Latency({ usage: { days, latency, events, isSample } }: { usage: Usage }): VNode {
  const title = 'Hook latency'
  if (!latency) {
    return (
      <Panel title={title}>
        <Empty title="No events yet" advice="Timings appear once an agent has run here." />
      </Panel>
    )
  }
  const extent = isSample
    ? `a sample of ${count(events, 'event')} from the latest sessions`
    : `all ${count(events, 'recorded event')} of ${days.length} days`
  return (
    <Panel title={title} note={`Time inside Belay, over ${extent}`}>
      <p class="figure">
        {milliseconds(latency.median)}
        <small>median, {milliseconds(latency.p95)} at p95</small>
      </p>
      <LatencyPlot days={days} />
      <p class="facts">
        <span class="key median">Median</span>
        <span class="key p95">95th percentile</span>
      </p>
    </Panel>
  )
}

function Context({ usage: { days } }: { usage: Usage }): VNode {
  const title = 'Context added'
  const total = days.reduce((sum, day) => sum + contextOf(day), 0)
  if (total === 0) {
    return (
      <Panel title={title}>
        <Empty title="None yet" advice="Recalled memories and reminders count here." />
      </Panel>
    )
  }
  const hosts = [...new Set(days.flatMap(({ context }) => Object.keys(context)))]
  return (
    <Panel title={title} note="Characters a day that Belay gave to agents in this project">
      <p class="figure">
        {total.toLocaleString()}
        <small>characters in {days.length} days</small>
      </p>
      <ContextPlot days={days} />
      <p class="facts">
        {hosts.map((host) => (
          <HostTag key={host} host={host} />
        ))}
      </p>
    </Panel>
  )
}
