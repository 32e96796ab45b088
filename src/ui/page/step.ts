import { count } from '../../core/text.ts'
import type { Mention, Step } from '../shapes.ts'
import { type Child, h } from './dom.ts'
import { badge } from './parts.ts'
import type { Route } from './route.ts'

/** How one step is shown. */
export interface StepView {
  tone: 'prompt' | 'reply' | 'recall' | 'status' | 'bad' | 'warn' | 'minor'
  label?: string
  note?: string
  body?: Child[]
}

const MILESTONES: Partial<Record<Step['type'], string>> = {
  STARTED: 'Session started',
  ENDED: 'Session ended',
  SUBAGENT_STARTED: 'Subagent started',
  SUBAGENT_STOPPED: 'Subagent finished',
  WAITING: 'Waited for you',
  COMPACTED: 'Context compacted',
}

const VERDICTS = {
  DENIED: { tone: 'bad', label: 'Denied' },
  ASKED: { tone: 'warn', label: 'Asked you' },
  FAILED: { tone: 'warn', label: 'Hook failed' },
} as const

/** Nothing for a step that another one shows already. */
export function describeStep(route: Route, step: Step): StepView | undefined {
  const { type, text, status } = step
  const body = [text && h('p', 'said', text)]
  switch (type) {
    case 'PROMPT':
      return { tone: 'prompt', label: 'Prompt', note: text ? '' : 'its text was not kept', body }
    case 'REPLY':
      return text ? { tone: 'reply', label: 'Reply', body } : { tone: 'minor', label: 'Turn ended' }
    case 'TURN_FAILED':
      return {
        tone: 'warn',
        label: step.reason === 'rate-limit' ? 'Hit a rate limit' : 'Turn cut off',
      }
    case 'DENIED':
    case 'ASKED':
    case 'FAILED':
      return { ...VERDICTS[type], ...describeVerdict(route, step) }
    case 'LOOKED':
    case 'ACTION':
      if (!step.identity) return describePluginEntry(route, step)
      return text ? { tone: 'status', label: 'Status', body } : undefined
    default:
      return { tone: 'minor', label: MILESTONES[type] ?? type, note: status }
  }
}

function describeVerdict(route: Route, step: Step): Pick<StepView, 'note' | 'body'> {
  const { type, by, tool, reason, status, mentions } = step
  const why = reason ?? status
  const cited = mentions.map((mention) => cite(route, mention))
  return {
    note: by && `${type === 'FAILED' ? 'in' : 'by'} ${by}`,
    body: [tool && callLine(step), why && h('p', 'said', why), ...cited],
  }
}

function describePluginEntry(route: Route, step: Step): StepView | undefined {
  const { type, by, event, reason, status, memories, mentions } = step
  if (!memories) {
    const isAboutCall = Boolean(step.tool ?? step.command ?? step.paths)
    const body = [isAboutCall && callLine(step), reason && h('p', 'said', reason)]
    return { tone: 'minor', label: by, note: status, body }
  }
  const body = mentions.map((mention) => cite(route, mention))
  if (type === 'ACTION') {
    const label = status ? 'Answered a lesson' : 'Changed memory'
    return { tone: 'recall', label, note: status, body }
  }
  // The denial that follows quotes the same lessons.
  if (by === 'lessons' && event === 'pre-tool') return undefined
  const label = `Recalled ${count(mentions.length, 'memory', 'memories')}`
  return { tone: 'recall', label, note: reason ?? 'at the agent’s request', body }
}

export function callLine({ tool, command, paths, status, type }: Step): HTMLElement {
  const hasFailed = status === 'failed' && type !== 'FAILED'
  const subject = h('code', '', command ?? paths?.join(' '))
  return h('p', 'call', h('span', 'quiet', tool), subject, hasFailed && badge('failed', 'warn'))
}

function cite(route: Route, { id, kind, host, text, shared = [] }: Mention): HTMLElement {
  if (!kind) return h('p', 'cited quiet', 'A memory that has since been forgotten.')
  const words = shared.map((word) => h('mark', '', word))
  return h(
    'a',
    { className: 'cited', href: route.link('memories', { query: id }) },
    h('span', 'said', text),
    h(
      'span',
      'facts',
      badge(kind, kind),
      host && route.hostTag(host),
      words.length > 0 && h('span', 'shared', 'Words in common', ...words),
    ),
  )
}
