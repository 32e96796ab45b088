import { messageOf } from '../../core/errors.ts'
import type { Overview } from '../shapes.ts'
import { call, enter } from './api.ts'
import { type Child, fill, h } from './dom.ts'
import { healthView } from './health.ts'
import { onKey, showKeys, withKey } from './keys.ts'
import { memoriesView } from './memories.ts'
import { button, empty, load } from './parts.ts'
import { Route } from './route.ts'
import { sessionsView } from './sessions.ts'

interface View {
  name: string
  title: string
  draw(route: Route): Promise<Child[]>
}

const VIEWS: [View, ...View[]] = [
  { name: 'sessions', title: 'Sessions', draw: sessionsView },
  { name: 'memories', title: 'Memories', draw: memoriesView },
  { name: 'health', title: 'Health', draw: healthView },
]

const bar = h('header', 'bar')
const main = h('main', { tabIndex: -1 })

async function show(overview: Overview): Promise<void> {
  const route = new Route(overview)
  const view = VIEWS.find(({ name }) => name === route.parameters.get('view')) ?? VIEWS[0]
  document.title = `${view.title} · Belay`
  const tabs = VIEWS.map(({ name, title }, index) => {
    const ariaCurrent = name === view.name ? 'page' : null
    return withKey(String(index + 1), h('a', { href: route.link(name), ariaCurrent }, title))
  })
  const wasPicking = document.activeElement?.matches('.bar select')
  const picker = projectPicker(route, view)
  fill(
    bar,
    h('h1', '', h('img', { src: '/icon.svg', alt: '' }), 'Belay'),
    h('nav', '', ...tabs),
    picker,
    withKey('t', button('Theme', switchTheme, 'plain')),
    withKey('?', button('Keys', showKeys, 'plain')),
  )
  const focused = wasPicking ? picker : main
  focused.focus({ preventScroll: true })
  await load(main, () => view.draw(route))
}

function projectPicker(route: Route, view: View): HTMLElement {
  const options = route.overview.projects.map(({ id, label }) =>
    h('option', { value: id, selected: id === route.project }, label),
  )
  const picker = h('select', { ariaLabel: 'Project' }, ...options)
  picker.onchange = () => location.assign(route.link(view.name, { project: picker.value }))
  return picker
}

function switchTheme(): void {
  const { style } = document.documentElement
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  style.colorScheme = (style.colorScheme || preferred) === 'dark' ? 'light' : 'dark'
  localStorage.setItem('theme', style.colorScheme)
}

async function start(): Promise<void> {
  try {
    await enter()
    const overview = await call('overview')
    if (!main.isConnected) fill(document.body, bar, main)
    await show(overview)
  } catch (error) {
    fill(document.body, h('main', '', empty(messageOf(error), 'Run `belay ui` for a new link.')))
  }
}

document.documentElement.style.colorScheme = localStorage.getItem('theme') ?? ''
addEventListener('keydown', onKey)
addEventListener('hashchange', start)
await start()
