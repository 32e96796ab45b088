import type { Entry } from '../../core/entry.ts'
import { count } from '../../core/text.ts'
import type { Mention, Step } from '../shapes.ts'
import { type Child, h } from './dom.ts'
import { badge } from './parts.ts'
import type { Place } from './place.ts'

/** How one step reads. */
export interface Telling {
  tone: 'prompt' | 'reply' | 'recall' | 'status' | 'bad' | 'warn' | 'minor'
  label?: string
  note?: string
  body?: Child[]
}

const MILESTONES: Record<string, string> = {
  'session-start': 'Session started',
  'session-end': 'Session ended',
  'subagent-start': 'Subagent started',
  'subagent-stop': 'Subagent finished',
  'pre-compact': 'Context compacted',
  'turn-end': 'Turn ended',
}

const VERDICTS = {
  DENIED: { tone: 'bad', label: 'Denied' },
  ASKED: { tone: 'warn', label: 'Asked you' },
  FAILED: { tone: 'warn', label: 'Hook failed' },
} as const

/** Nothing for a step that another one tells already. */
export function tell(place: Place, step: Step): Telling | undefined {
  if (step.kind === 'entry') return tellEntry(place, step.entry, step.mentions)
  const body = [step.text && h('p', 'said', step.text)]
  if (step.kind === 'status') return { tone: 'status', label: 'Status', body }
  if (step.event === 'prompt') {
    return { tone: 'prompt', label: 'Prompt', note: step.text ? '' : 'its text was not kept', body }
  }
  if (step.text) return { tone: 'reply', label: 'Reply', body }
  return { tone: 'minor', label: MILESTONES[step.event] ?? step.event }
}

function tellEntry(place: Place, entry: Entry, mentions: Mention[]): Telling | undefined {
  const { type, by, event, reason, status, identity } = entry
  const cited = mentions.map((mention) => cite(place, mention))
  if (type !== 'LOOKED' && type !== 'ACTION') {
    const why = reason ?? status
    const body = [entry.tool && callLine(entry), why && h('p', 'said', why), ...cited]
    return { ...VERDICTS[type], note: by && `${type === 'FAILED' ? 'in' : 'by'} ${by}`, body }
  }
  if (identity) return undefined
  if (type === 'ACTION') {
    return {
      tone: 'recall',
      label: status ? 'Answered a lesson' : 'Changed memory',
      note: status,
      body: cited,
    }
  }
  const label = `Recalled ${count(mentions.length, 'memory', 'memories')}`
  // The denial that follows quotes the same lessons.
  if (by === 'lessons' && event === 'pre-tool') return undefined
  return { tone: 'recall', label, note: reason ?? 'at the agent’s request', body: cited }
}

export function callLine({ tool, command, paths, status, type }: Entry): HTMLElement {
  const hasFailed = status === 'failed' && type !== 'FAILED'
  const subject = h('code', '', command ?? paths?.join(' '))
  return h('p', 'call', h('span', 'quiet', tool), subject, hasFailed && badge('failed', 'warn'))
}

function cite(place: Place, { id, kind, host, text, shared = [] }: Mention): HTMLElement {
  if (!kind) return h('p', 'cited quiet', 'A memory that has since been forgotten.')
  const words = shared.map((word) => h('mark', '', word))
  return h(
    'a',
    { className: 'cited', href: place.link('memories', { query: id }) },
    h('span', 'said', text),
    h(
      'span',
      'facts',
      badge(kind, kind),
      host && place.hostTag(host),
      words.length > 0 && h('span', 'shared', 'Words in common', ...words),
    ),
  )
}
