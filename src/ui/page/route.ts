import type { Overview } from '../shapes.ts'
import { h } from './dom.ts'

const FIRST_LISTED = 50

/** What a view is drawn for. It lives in the address, so that Back and reloading work. */
export class Route {
  readonly parameters = new URLSearchParams(location.hash.slice(1))
  readonly project: string
  #hash = location.hash

  constructor(readonly overview: Overview) {
    this.project = this.parameters.get('project') ?? overview.projects[0]?.id ?? ''
  }

  /** How many items a list shows. */
  get limit(): number {
    return Number(this.parameters.get('limit')) || FIRST_LISTED
  }

  link(view: string, details: Record<string, string> = {}): string {
    return `#${new URLSearchParams({ view, project: this.project, ...details })}`
  }

  /** Notes a change that the view has drawn by itself, unless the user has since moved on. */
  remember(details: Record<string, string>): void {
    if (location.hash !== this.#hash) return
    for (const [name, value] of Object.entries(details)) this.parameters.set(name, value)
    history.replaceState(null, '', `#${this.parameters}`)
    this.#hash = location.hash
  }

  titleOf(host: string): string {
    return this.overview.hosts.find(({ id }) => id === host)?.title ?? host
  }

  /** The class that gives a host its colour. */
  hueOf(host: string): string {
    return `hue-${this.overview.hosts.findIndex(({ id }) => id === host)}`
  }

  hostTag(host: string): HTMLElement {
    return h('span', `key ${this.hueOf(host)}`, this.titleOf(host))
  }
}
