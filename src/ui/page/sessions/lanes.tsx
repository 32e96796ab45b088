import { scaleTime } from 'd3-scale'
import type { VNode } from 'preact'
import { Link } from 'wouter-preact'
import { isSameSession, type SessionKey } from '../../../core/sessions.ts'
import { MINUTE_MS } from '../../../core/time.ts'
import type { Session } from '../../shapes.ts'
import { clock, date, fullTime } from '../format.ts'
import { useWidth } from '../hooks.ts'
import { linkToSession, useHosts, usePlace } from '../place.ts'
import { keyOf, titleOf } from './list.tsx'

const [LABELS, LANE, BAR, AXIS, TICK_ROOM] = [96, 20, 10, 18, 110]
const MARGIN_MS = 10 * MINUTE_MS

interface LanesProps {
  sessions: Session[]
  chosen?: SessionKey
}

/** Sessions on one axis of time, a lane for each agent. The list below it serves the keyboard. */
export function Lanes({ sessions, chosen }: LanesProps): VNode {
  const [frame, width] = useWidth()
  const { project } = usePlace()
  const describe = useHosts()
  const hosts = [...new Set(sessions.map(({ host }) => host))].sort()
  const bottom = hosts.length * LANE
  const from = Math.min(...sessions.map(({ started }) => started)) - MARGIN_MS
  const to = Math.max(...sessions.map(({ last }) => last)) + MARGIN_MS
  const x = scaleTime([from, to], [LABELS, Math.max(LABELS, width - 20)])
  const middleOf = (host: string): number => (hosts.indexOf(host) + 0.5) * LANE

  return (
    <section class="card lanes">
      <div class="plot" ref={frame}>
        <svg width={width} height={bottom + AXIS} role="img" aria-label="Sessions over time">
          {x.ticks((width - LABELS) / TICK_ROOM).map((tick) => (
            <g key={+tick}>
              <line class="grid" x1={x(tick)} x2={x(tick)} y1={0} y2={bottom} />
              <text class="middle" x={x(tick)} y={bottom + 15}>
                {tick.getHours() + tick.getMinutes() === 0 ? date(+tick) : clock(+tick)}
              </text>
            </g>
          ))}
          {hosts.map((host) => (
            <g key={host}>
              <text y={middleOf(host) + 4}>{describe(host).title}</text>
              <line class="grid" x1={LABELS} x2={width} y1={middleOf(host)} y2={middleOf(host)} />
            </g>
          ))}
          {sessions.map((each) => (
            <Link key={keyOf(each)} href={linkToSession(project, each)} tabindex={-1}>
              <rect
                class={`mark ${describe(each.host).hue}`}
                aria-current={chosen && isSameSession(chosen, each)}
                x={x(each.started)}
                y={middleOf(each.host) - BAR / 2}
                width={Math.max(5, x(each.last) - x(each.started))}
                height={BAR}
                rx={3}
              >
                <title>{`${fullTime(each.started)}\n${titleOf(each)}`}</title>
              </rect>
            </Link>
          ))}
        </svg>
      </div>
    </section>
  )
}
