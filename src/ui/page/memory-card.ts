import { type Memory, SEVERITIES } from '../../core/memory.ts'
import { USER_WIDE } from '../../plugins/memory/memory.ts'
import type { Listed } from '../shapes.ts'
import { ConflictError, call } from './api.ts'
import { type Child, fill, h } from './dom.ts'
import { ago, fullTime } from './format.ts'
import { withKey } from './keys.ts'
import { badge, button, failure } from './parts.ts'
import type { Route } from './route.ts'

/** One memory, which can be read, edited, pinned and forgotten where it stands. */
export function memoryCard(route: Route, listed: Listed): HTMLElement {
  const card = h('article', { className: 'card item', tabIndex: 0 })
  const target = { project: route.project, id: listed.id }
  let memory = listed

  /** A failure is shown beside what was typed, which stays. */
  const attempt = (work: () => Promise<void>) => (): Promise<void> => {
    card.querySelector('.failure')?.remove()
    return work().catch((error) => card.append(failure(error)))
  }

  function show(...actions: Child[]): void {
    const footer = h('footer', '', factsOf(route, memory), h('div', 'actions', ...actions))
    fill(card, h('p', 'said', memory.text), footer)
  }

  function rest(): void {
    show(
      memory.isCut && withKey('r', button('Read all', attempt(readAll), 'plain')),
      withKey('e', button('Edit', attempt(edit), 'plain')),
      withKey('p', button(memory.pinned ? 'Unpin' : 'Pin', attempt(togglePin), 'plain')),
      withKey('f', button('Forget', askToForget, 'plain')),
    )
    card.focus()
  }

  async function readAll(): Promise<void> {
    memory = await call('memory', target)
    rest()
  }

  async function togglePin(): Promise<void> {
    const { pinned } = await call('edit', { ...target, pinned: !memory.pinned })
    memory = { ...memory, pinned }
    rest()
  }

  async function edit(): Promise<void> {
    // The list holds the text on one line, and perhaps only a part of it.
    let base = await call('memory', target)
    const { fields, changes } = editorOf(base)
    const newer = h('div', '')
    const save = attempt(async () => {
      try {
        memory = await call('edit', { ...target, ...changes(), base: base.digests })
        rest()
      } catch (error) {
        if (!(error instanceof ConflictError)) throw error
        base = await call('memory', target)
        memory = base
        fill(
          newer,
          h('p', 'quiet', 'It now reads:'),
          h('p', 'said', base.text),
          factsOf(route, base),
        )
        throw new Error(`${error.message} Save again to replace that with your draft.`)
      }
    })
    const actions = h('div', 'actions', button('Save', save, 'primary'), button('Cancel', rest))
    fill(card, h('div', 'editor', ...fields, actions), newer)
    card.querySelector('textarea')?.focus()
  }

  function askToForget(): void {
    const forget = attempt(async () => {
      await call('forget', target)
      fill(card, h('p', { className: 'quiet', role: 'status' }, 'Forgotten.'))
      card.focus()
    })
    const keep = button('Keep', rest)
    show(button('Forget for good', forget, 'danger'), keep)
    keep.focus()
  }

  rest()
  return card
}

function factsOf(route: Route, memory: Memory): HTMLElement {
  const { kind, pinned, severity, when, host, at, project, author, supersededBy } = memory
  const isGrave = severity === 'high' || severity === 'critical'
  return h(
    'p',
    'facts',
    badge(kind, kind),
    pinned && badge('pinned', 'good'),
    supersededBy && badge('replaced'),
    severity && badge(severity, isGrave ? 'bad' : ''),
    when && h('span', '', 'before ', h('code', '', when)),
    project === USER_WIDE && h('span', '', 'every project'),
    host && route.hostTag(host),
    author && h('span', '', author),
    h('time', { dateTime: at, title: fullTime(at) }, ago(at)),
  )
}

function editorOf(memory: Memory): { fields: Child[]; changes(): object } {
  const text = h('textarea', { value: memory.text, ariaLabel: 'Text', rows: 6 })
  if (memory.kind !== 'lesson') return { fields: [text], changes: trackChanges({ text }) }
  const when = h('input', { value: memory.when ?? '', placeholder: 'git push' })
  const severity = h('select', {}, ...SEVERITIES.map((level) => h('option', {}, level)))
  severity.value = memory.severity ?? 'medium'
  return {
    fields: [text, h('label', '', 'Before', when), h('label', '', 'Severity', severity)],
    changes: trackChanges({ text, when, severity }),
  }
}

/** Only what the user changed is sent, so that another's change of a different field stays. */
function trackChanges(inputs: Record<string, { value: string }>): () => object {
  const values = (): [string, string][] =>
    Object.entries(inputs).map(([name, { value }]) => [name, value])
  const initial = new Map(values())
  return () => Object.fromEntries(values().filter(([name, value]) => value !== initial.get(name)))
}
