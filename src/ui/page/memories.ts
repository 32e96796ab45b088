import { call } from './api.ts'
import { type Child, h } from './dom.ts'
import { withKey } from './keys.ts'
import { memoryCard } from './memory-card.ts'
import { button, empty, load, moreLink } from './parts.ts'
import type { Route } from './route.ts'

const TYPING_PAUSE_MS = 120

const SHELVES = [
  {
    name: 'All',
    filter: {},
    advice: 'Finished turns are kept as you work. `belay memory add` saves a note.',
  },
  {
    name: 'Notes',
    filter: { kind: 'note' },
    advice: 'Save one with `belay memory add`, or ask an agent to remember something.',
  },
  {
    name: 'Lessons',
    filter: { kind: 'lesson' },
    advice:
      'A lesson stops an agent before it repeats a mistake. Save one with `belay lesson add`.',
  },
  {
    name: 'Turns',
    filter: { kind: 'turn' },
    advice: 'A prompt and its reply are kept when an agent finishes a turn.',
  },
  {
    name: 'Pinned',
    filter: { pinned: true },
    advice: 'Pin a memory, and each new session starts with it.',
  },
] as const

export async function memoriesView(route: Route): Promise<Child[]> {
  const results = h('div', 'memories')
  const box = h('input', {
    type: 'search',
    placeholder: 'Search memories and lessons',
    ariaLabel: 'Search',
    value: route.parameters.get('query') ?? '',
  })
  let shelf = SHELVES.find(({ name }) => name === route.parameters.get('shelf')) ?? SHELVES[0]
  const tabs = SHELVES.map((each) =>
    button(each.name, () => {
      shelf = each
      return refresh()
    }),
  )

  function refresh(): Promise<void> {
    const query = box.value
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === shelf.name)
    route.remember({ query, shelf: shelf.name })
    return load(results, async () => {
      const { project, limit } = route
      const { items, hasMore } = await call('memories', { project, limit, query, ...shelf.filter })
      if (items.length > 0)
        return [...items.map((each) => memoryCard(route, each)), hasMore && moreLink(route)]
      if (query)
        return [empty('Nothing matches', 'Try other words, another kind or another project.')]
      return [empty('Nothing here yet', shelf.advice)]
    })
  }

  let pause: number | undefined
  box.oninput = () => {
    clearTimeout(pause)
    pause = setTimeout(() => box.isConnected && refresh(), TYPING_PAUSE_MS)
  }
  await refresh()
  const kinds = h('div', { className: 'segments', role: 'group', ariaLabel: 'Kind' }, ...tabs)
  return [h('div', 'column', h('div', 'tools', withKey('/', box), kinds), results)]
}
