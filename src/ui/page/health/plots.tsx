import { scaleLinear } from 'd3-scale'
import type { ComponentChildren, VNode } from 'preact'
import type { Day } from '../../shapes.ts'
import { compact, date, milliseconds } from '../format.ts'
import { useWidth } from '../hooks.ts'
import { useHosts } from '../place.ts'

const HEIGHT = 180
const MARGIN = { left: 52, top: 10, bottom: 24 }
const LABEL_ROOM = 64
const GRID_LINES = 4
const BAR_SHARE = 0.64

interface Scales {
  x(index: number): number
  y(value: number): number
  /** The width of one day. */
  band: number
}

export function LatencyPlot({ days }: { days: Day[] }): VNode {
  function series(name: 'median' | 'p95', { x, y }: Scales): VNode {
    const points = days.flatMap(({ day, latency }, index) =>
      latency ? { day, ms: latency[name], cx: x(index), cy: y(latency[name]) } : [],
    )
    return (
      <g class={name}>
        <polyline points={points.map(({ cx, cy }) => `${cx},${cy}`).join(' ')} />
        {points.map(({ day, ms, cx, cy }) => (
          <circle key={day} class="mark" r={3} cx={cx} cy={cy}>
            <title>{`${labelOf(day)}: ${name} ${milliseconds(ms)}`}</title>
          </circle>
        ))}
      </g>
    )
  }
  const highest = Math.max(...days.map(({ latency }) => latency?.p95 ?? 0))
  return (
    <ByDay label="Hook latency by day" days={days} highest={highest} unit=" ms">
      {(scales) => [series('p95', scales), series('median', scales)]}
    </ByDay>
  )
}

export function ContextPlot({ days }: { days: Day[] }): VNode {
  const describe = useHosts()
  function stack({ day, context }: Day, index: number, { x, y, band }: Scales): VNode[] {
    let total = 0
    return Object.entries(context).map(([host, amount]) => {
      total += amount
      const { title, hue } = describe(host)
      const width = band * BAR_SHARE
      const box = { x: x(index) - width / 2, y: y(total), width, height: y(0) - y(amount) }
      return (
        <rect key={`${day} ${host}`} class={`mark ${hue}`} {...box}>
          <title>{`${labelOf(day)}: ${title}, ${amount.toLocaleString()} characters`}</title>
        </rect>
      )
    })
  }
  return (
    <ByDay label="Context added by day" days={days} highest={Math.max(...days.map(contextOf))}>
      {(scales) => days.flatMap((day, index) => stack(day, index, scales))}
    </ByDay>
  )
}

export function contextOf({ context }: Day): number {
  return Object.values(context).reduce((sum, amount) => sum + amount, 0)
}

interface ByDayProps {
  label: string
  days: Day[]
  highest: number
  unit?: string
  children(scales: Scales): ComponentChildren
}

function ByDay({ label, days, highest, unit = '', children: marks }: ByDayProps): VNode {
  const [frame, width] = useWidth()
  const band = Math.max(1, (width - MARGIN.left - 8) / days.length)
  const x = (index: number): number => MARGIN.left + (index + 0.5) * band
  const y = scaleLinear([0, highest], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(GRID_LINES)
  const isLabelled = (index: number): boolean =>
    (days.length - 1 - index) % Math.ceil(LABEL_ROOM / band) === 0
  return (
    <div class="plot" ref={frame}>
      <svg width={width} height={HEIGHT} role="img" aria-label={label}>
        {y.ticks(GRID_LINES).map((value) => (
          <g key={value}>
            <line class="grid" x1={MARGIN.left} x2={width} y1={y(value)} y2={y(value)} />
            <text class="end" x={MARGIN.left - 8} y={y(value) + 4}>
              {compact(value) + unit}
            </text>
          </g>
        ))}
        {days.map(({ day }, index) => (
          <text key={day} class="middle" x={x(index)} y={HEIGHT - 4}>
            {isLabelled(index) && labelOf(day)}
          </text>
        ))}
        {marks({ x, y, band })}
      </svg>
    </div>
  )
}

function labelOf(day: string): string {
  return date(`${day}T12:00`)
}
