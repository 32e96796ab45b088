import { messageOf } from '../../core/errors.ts'
import { MOST_LISTED } from '../shapes.ts'
import { type Child, fill, h } from './dom.ts'
import type { Route } from './route.ts'

export function button(label: string, onclick: () => unknown, className = ''): HTMLButtonElement {
  return h('button', { type: 'button', className, onclick }, label)
}

export function badge(text: string, tone = ''): HTMLElement {
  return h('span', `badge ${tone}`, text)
}

/** Belay's own sentences, in which backticks mark a command. */
export function prose(text: string): Child[] {
  return text.split('`').map((part, index) => (index % 2 === 1 ? h('code', '', part) : part))
}

export function empty(title: string, advice: string): HTMLElement {
  return h('div', 'empty', h('h2', '', title), h('p', '', ...prose(advice)))
}

export function failure(error: unknown): HTMLElement {
  return h('p', { className: 'failure', role: 'alert' }, ...prose(messageOf(error)))
}

export function card(title: string, note: string, ...children: Child[]): HTMLElement {
  return h(
    'section',
    'card',
    h('header', '', h('h2', '', title), h('p', 'quiet', note)),
    ...children,
  )
}

/** Draws the view again with a list twice as long. */
export function moreLink(route: Route): HTMLElement {
  if (route.limit >= MOST_LISTED) return h('p', 'quiet more', `The list ends at ${MOST_LISTED}.`)
  const showMore = (): void => {
    route.remember({ limit: String(Math.min(2 * route.limit, MOST_LISTED)) })
    dispatchEvent(new Event('hashchange'))
  }
  return button('Show more', showMore, 'more')
}

const latestLoads = new WeakMap<Element, symbol>()

/** Fills the element with what loads, or with why it did not. An overtaken load is dropped. */
export async function load(target: Element, content: () => Promise<Child[]>): Promise<void> {
  const ticket = Symbol()
  latestLoads.set(target, ticket)
  target.ariaBusy = 'true'
  const children = await content().catch((error) => [failure(error)])
  if (latestLoads.get(target) !== ticket) return
  fill(target, ...children)
  target.ariaBusy = null
}
