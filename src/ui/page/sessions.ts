import { count } from '../../core/text.ts'
import type { Session } from '../shapes.ts'
import { call } from './api.ts'
import { type Child, h } from './dom.ts'
import { ago, duration, fullTime } from './format.ts'
import { lanes } from './lanes.ts'
import { badge, empty, load, moreLink } from './parts.ts'
import type { Route } from './route.ts'
import { timelineOf } from './timeline.ts'

export async function sessionsView(route: Route): Promise<Child[]> {
  const { items, hasMore } = await call('sessions', { project: route.project, limit: route.limit })
  const first = items.find(({ session }) => session === route.parameters.get('session')) ?? items[0]
  if (!first) {
    const advice =
      'Start an agent in this project and its session appears here. If none does, `belay doctor` says why.'
    return [empty('No sessions yet', advice)]
  }

  const chart = h('section', 'card lanes')
  const detail = h('section', 'card detail')
  const rows = new Map(items.map((each) => [each, rowOf(route, each, () => choose(each))]))
  function choose(chosen: Session): Promise<void> {
    for (const [session, row] of rows) row.ariaCurrent = String(session === chosen)
    route.remember({ session: chosen.session })
    markLane(chosen)
    return load(detail, async () => [headingOf(route, chosen), await timelineOf(route, chosen)])
  }
  const { plot, markLane } = lanes(route, items, choose)
  chart.append(plot)
  await choose(first)
  const list = h(
    'nav',
    { className: 'sessions', ariaLabel: 'Sessions' },
    ...rows.values(),
    hasMore && moreLink(route),
  )
  return [chart, h('div', 'split', list, detail)]
}

function titleOf({ title, session }: Session): string {
  return title ?? `Session ${session.slice(0, 8)}`
}

function rowOf(route: Route, session: Session, onclick: () => void): HTMLElement {
  const { host, last, denials } = session
  return h(
    'button',
    { className: 'item', onclick },
    h('span', 'title', titleOf(session)),
    h(
      'span',
      'facts',
      route.hostTag(host),
      h('span', '', ago(last)),
      denials > 0 && badge(`${denials} denied`, 'bad'),
    ),
  )
}

function headingOf(route: Route, session: Session): HTMLElement {
  const { host, started, last, turns } = session
  const facts = [fullTime(started), duration(last - started), count(turns, 'prompt')]
  return h(
    'header',
    '',
    h('h2', '', titleOf(session)),
    h('p', 'facts', route.hostTag(host), ...facts.map((fact) => h('span', '', fact))),
  )
}
