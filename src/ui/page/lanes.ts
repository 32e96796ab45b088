import type { Session } from '../shapes.ts'
import { fitted, svg } from './dom.ts'
import { clock, DAY, date, fullTime, HOUR } from './format.ts'
import type { Route } from './route.ts'

const [LABELS, LANE, BAR, AXIS, TICK_ROOM] = [96, 24, 12, 20, 80]
const TICK_HOURS = [1, 3, 6, 12, 24, 48, 168, 720]

interface Lanes {
  plot: HTMLElement
  markLane(session: Session): void
}

/** Sessions on one axis of time, a lane for each agent. The list beside it serves the keyboard. */
export function lanes(
  route: Route,
  sessions: Session[],
  choose: (session: Session) => void,
): Lanes {
  const hosts = [...new Set(sessions.map(({ host }) => host))].sort()
  const from = Math.min(...sessions.map(({ started }) => started)) - HOUR / 2
  const to = Math.max(...sessions.map(({ last }) => last)) + HOUR / 2
  const bottom = hosts.length * LANE
  const bars = new Map(sessions.map((session) => [session, barOf(session)]))

  function barOf(session: Session): SVGElement {
    const { host, title = '', started } = session
    const y = hosts.indexOf(host) * LANE + (LANE - BAR) / 2
    const shape = { class: `mark ${route.hueOf(host)}`, y, height: BAR, rx: 3 }
    const bar = svg('rect', shape, svg('title', {}, `${fullTime(started)}\n${title}`))
    bar.onclick = () => choose(session)
    return bar
  }

  const plot = fitted((width) => {
    const x = (at: number): number => LABELS + ((at - from) / (to - from)) * (width - LABELS - 20)
    for (const [{ started, last }, bar] of bars) {
      bar.setAttribute('x', String(x(started)))
      bar.setAttribute('width', String(Math.max(5, x(last) - x(started))))
    }
    const ticks = ticksBetween(from, to, (width - LABELS) / TICK_ROOM).flatMap((at) => [
      svg('line', { class: 'grid', x1: x(at), x2: x(at), y1: 0, y2: bottom }),
      svg(
        'text',
        { class: 'middle', x: x(at), y: bottom + 16 },
        new Date(at).getHours() === 0 ? date(at) : clock(at),
      ),
    ])
    const tracks = hosts.flatMap((host, index) => {
      const y = (index + 0.5) * LANE
      return [
        svg('text', { x: 0, y: y + 4 }, route.titleOf(host)),
        svg('line', { class: 'grid', x1: LABELS, x2: width, y1: y, y2: y }),
      ]
    })
    const frame = { width, height: bottom + AXIS, role: 'img', 'aria-label': 'Sessions over time' }
    return svg('svg', frame, ...ticks, ...tracks, ...bars.values())
  })
  const markLane = (chosen: Session): void => {
    for (const [session, bar] of bars) bar.classList.toggle('chosen', session === chosen)
  }
  return { plot, markLane }
}

/** At round hours of the local clock. */
function ticksBetween(from: number, to: number, most: number): number[] {
  const fitting = TICK_HOURS.find((hours) => (to - from) / (hours * HOUR) <= most)
  const step = fitting ?? 24 * Math.ceil((to - from) / DAY / Math.max(1, most))
  const ticks: number[] = []
  for (let hours = 0; ; hours += step) {
    const at = new Date(from).setHours(hours, 0, 0, 0)
    if (at > to) return ticks
    if (at >= from) ticks.push(at)
  }
}
