import type { HostHealth } from '../../core/health.ts'
import { count } from '../../core/text.ts'
import type { Checkup, Usage } from '../shapes.ts'
import { call } from './api.ts'
import { type Child, h } from './dom.ts'
import { ago, compact, milliseconds } from './format.ts'
import { badge, card, empty, load, prose } from './parts.ts'
import { contextOf, contextPlot, latencyPlot } from './plots.ts'
import type { Route } from './route.ts'

export async function healthView(route: Route): Promise<Child[]> {
  const findings = h('div', 'stack', card('Agents', 'Sending each agent’s hook a test event…'))
  load(findings, async () => findingsOf(route, await call('checkup')))
  const usage = await call('usage')
  return [h('div', 'pair', latencyCard(usage), contextCard(route, usage)), findings]
}

function latencyCard({ days, latency, samples }: Usage): HTMLElement {
  const title = 'Hook latency'
  if (!latency)
    return card(title, '', empty('No events yet', 'Timings appear once an agent has run.'))
  return card(
    title,
    `Time inside Belay, over ${count(samples, 'event')} in all projects`,
    h(
      'p',
      'figure',
      milliseconds(latency.median),
      h('small', '', `median, ${milliseconds(latency.p95)} at p95`),
    ),
    latencyPlot(days),
    h('p', 'facts', h('span', 'key median', 'Median'), h('span', 'key p95', '95th percentile')),
  )
}

function contextCard(route: Route, { days }: Usage): HTMLElement {
  const title = 'Context added'
  const total = days.reduce((sum, day) => sum + contextOf(day), 0)
  if (total === 0)
    return card(title, '', empty('None yet', 'Recalled memories and reminders count here.'))
  const hosts = new Set(days.flatMap(({ context }) => Object.keys(context)))
  return card(
    title,
    'Characters a day that Belay gave to agents, in all projects',
    h('p', 'figure', compact(total), h('small', '', `characters in ${days.length} days`)),
    contextPlot(route, days),
    h('p', 'facts', ...[...hosts].map((host) => route.hostTag(host))),
  )
}

function findingsOf(route: Route, { hosts, plugins, off, storeWorks, problems }: Checkup): Child[] {
  const ofHosts = hosts.flatMap(({ title, problems }) =>
    problems.map(({ problem, remedy }) => ({ problem: `${title}: ${problem}`, remedy })),
  )
  const faults = [...problems, ...ofHosts].map(({ problem, remedy }) =>
    h('p', 'fault', h('strong', '', ...prose(problem)), ' ', ...prose(remedy)),
  )
  const columns = ['Agent', 'State', 'Round trip', 'Last fired', 'Limits']
  const present = hosts.filter(({ installed }) => installed)
  const absent = hosts.filter(({ installed }) => !installed).map(({ title }) => title)
  const table = h(
    'table',
    '',
    h('thead', '', h('tr', '', ...columns.map((title) => h('th', '', title)))),
    h('tbody', '', ...present.map((host) => hostRow(route, host))),
  )
  return [
    faults.length > 0 && card(count(faults.length, 'problem'), '', ...faults),
    card(
      'Agents',
      absent.length > 0 ? `Not installed: ${absent.join(', ')}` : '',
      present.length > 0 && h('div', 'scrolls', table),
    ),
    card(
      'Plugins',
      storeWorks ? 'The store was written and read back' : 'The store is not working',
      h('p', 'facts', ...plugins.map((name) => badge(name, off.includes(name) ? '' : 'good'))),
      off.length > 0 && h('p', 'fault', `Switched off here: ${off.join(', ')}.`),
    ),
  ]
}

function hostRow(route: Route, host: HostHealth): HTMLElement {
  const { id, roundTripMs, lastSeen, gaps } = host
  const limits = Object.entries(gaps).map(([plugin, each]) =>
    h('p', '', `${plugin}: ${each.join('; ')}`),
  )
  const cells = [
    route.hostTag(id),
    stateOf(host),
    roundTripMs === null ? '–' : `${roundTripMs} ms`,
    lastSeen ? ago(lastSeen) : 'never',
    limits.length > 0
      ? h('details', '', h('summary', '', count(limits.length, 'plugin')), ...limits)
      : 'none',
  ]
  return h('tr', '', ...cells.map((cell) => h('td', '', cell)))
}

function stateOf({ wired, trusted, problems }: HostHealth): HTMLElement {
  if (!wired) return badge('not wired', 'bad')
  if (trusted === false) return badge('not trusted', 'warn')
  return problems.length > 0 ? badge('has a problem', 'bad') : badge('working', 'good')
}
