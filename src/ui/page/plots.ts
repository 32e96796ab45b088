import type { Day } from '../shapes.ts'
import { fitted, svg } from './dom.ts'
import { compact, date, milliseconds } from './format.ts'
import type { Route } from './route.ts'

const [HEIGHT, LEFT, TOP, BOTTOM, LABEL_ROOM] = [200, 48, 10, 24, 64]

interface Scales {
  x(index: number): number
  y(value: number): number
  band: number
}

interface Plot {
  label: string
  days: Day[]
  highest: number
  unit: string
  marks(scales: Scales): SVGElement[]
}

export function latencyPlot(days: Day[]): HTMLElement {
  const highest = Math.max(...days.map(({ latency }) => latency?.p95 ?? 0))
  const series = (name: 'median' | 'p95', { x, y }: Scales): SVGElement => {
    const points = days.flatMap(({ day, latency }, index) =>
      latency
        ? [
            {
              cx: x(index),
              cy: y(latency[name]),
              tip: `${dayOf(day)}: ${name} ${milliseconds(latency[name])}`,
            },
          ]
        : [],
    )
    return svg(
      'g',
      { class: name },
      svg('polyline', { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(' ') }),
      ...points.map(({ tip, ...centre }) =>
        svg('circle', { class: 'mark', r: 3, ...centre }, svg('title', {}, tip)),
      ),
    )
  }
  const marks = (scales: Scales): SVGElement[] => [series('p95', scales), series('median', scales)]
  return byDay({ label: 'Hook latency by day', days, highest, unit: ' ms', marks })
}

export function contextPlot(route: Route, days: Day[]): HTMLElement {
  const marks = ({ x, y, band }: Scales): SVGElement[] =>
    days.flatMap(({ day, context }, index) => {
      let total = 0
      return Object.entries(context).map(([host, amount]) => {
        total += amount
        const box = {
          x: x(index) - band * 0.32,
          width: band * 0.64,
          y: y(total),
          height: y(0) - y(amount),
        }
        const tip = `${dayOf(day)}: ${route.titleOf(host)}, ${amount.toLocaleString()} characters`
        return svg('rect', { class: `mark ${route.hueOf(host)}`, ...box }, svg('title', {}, tip))
      })
    })
  const highest = Math.max(...days.map(contextOf))
  return byDay({ label: 'Context added by day', days, highest, unit: '', marks })
}

export function contextOf({ context }: Day): number {
  return Object.values(context).reduce((sum, amount) => sum + amount, 0)
}

function byDay({ label, days, highest, unit, marks }: Plot): HTMLElement {
  const step = roundStep(highest / 4)
  const steps = Math.max(1, Math.ceil(highest / step))
  return fitted((width) => {
    const band = (width - LEFT - 8) / days.length
    const x = (index: number): number => LEFT + (index + 0.5) * band
    const y = (value: number): number =>
      TOP + (1 - value / (step * steps)) * (HEIGHT - TOP - BOTTOM)
    const rules = Array.from({ length: steps + 1 }, (_, index) => index * step).flatMap((value) => [
      svg('line', { class: 'grid', x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
      svg('text', { class: 'end', x: LEFT - 8, y: y(value) + 4 }, compact(value) + unit),
    ])
    const every = Math.ceil(LABEL_ROOM / band)
    const labels = days.map(({ day }, index) => {
      const isLabelled = (days.length - 1 - index) % every === 0
      return isLabelled && svg('text', { class: 'middle', x: x(index), y: HEIGHT - 4 }, dayOf(day))
    })
    const frame = { width, height: HEIGHT, role: 'img', 'aria-label': label }
    return svg('svg', frame, ...rules, ...labels, ...marks({ x, y, band }))
  })
}

/** The next 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)))
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10)
}

function dayOf(day: string): string {
  return date(`${day}T12:00`)
}
