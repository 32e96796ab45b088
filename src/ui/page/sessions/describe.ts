import { count } from '../../../core/text.ts'
import type { Step } from '../../shapes.ts'

/** How one step is headed. */
export interface Heading {
  tone: 'prompt' | 'reply' | 'recall' | 'status' | 'change' | 'bad' | 'warn' | 'minor' | 'running'
  label: string
  note?: string
  /** A hook's own words. */
  why?: string
}

const MILESTONES: Partial<Record<Step['type'], string>> = {
  ENDED: 'Session ended',
  MOVED: 'Changed folder',
  SUBAGENT_STARTED: 'Subagent started',
  SUBAGENT_STOPPED: 'Subagent finished',
  COMPACTED: 'Context compacted',
}

export function describeStep(step: Step): Heading {
  const { type, text, status, reason, by } = step
  switch (type) {
    case 'STARTED':
      return { tone: 'minor', label: reason === 'resume' ? 'Session resumed' : 'Session started' }
    case 'PROMPT':
      return { tone: 'prompt', label: 'Prompt', note: text ? undefined : whyNoText(step) }
    case 'REPLY':
      return text ? { tone: 'reply', label: 'Reply' } : { tone: 'minor', label: 'Turn ended' }
    case 'CALL':
    case 'RESULT':
      return describeCall(step)
    case 'WAITING':
      return {
        tone: 'warn',
        label: reason === 'question' ? 'Had a question' : 'Asked for permission',
      }
    case 'TURN_FAILED':
      return { tone: 'warn', label: reason === 'rate-limit' ? 'Hit a rate limit' : 'Turn cut off' }
    case 'DENIED': {
      const label = step.event === 'prompt' ? 'Prompt blocked' : 'Denied'
      return { tone: 'bad', label, note: by && `by ${by}`, why: reason }
    }
    case 'ASKED':
      return { tone: 'warn', label: 'Asked you', note: by && `by ${by}`, why: reason }
    case 'FAILED':
      return { tone: 'warn', label: 'Hook failed', note: by && `in ${by}`, why: reason ?? status }
    case 'LOOKED':
    case 'ACTION':
      return describePluginEntry(step)
    default:
      return { tone: 'minor', label: MILESTONES[type] ?? type, note: status }
  }
}

function whyNoText({ status, mentions }: Step): string {
  if (status === 'blocked') return 'a blocked prompt is not kept'
  if (mentions.some(({ card }) => card)) return 'its own words were erased, and this memory is left'
  return 'its text was not kept'
}

function describeCall({ type, change, tool, command }: Step): Heading {
  if (!change) return { tone: 'running', label: 'Running' }
  const what = change.fileCount > 0 ? count(change.fileCount, 'file') : 'the repository'
  const means = command ? undefined : `with ${tool}`
  const note = type === 'CALL' ? 'its result never came, so some of this may be yours' : means
  return { tone: 'change', label: `Changed ${what}`, note }
}

function describePluginEntry(step: Step): Heading {
  const { type, by = 'A plugin', text, reason, status, identity, memories } = step
  if (identity && text) return { tone: 'status', label: 'Status' }
  if (!memories) return { tone: 'minor', label: by, note: status, why: reason }
  if (type === 'ACTION') {
    return { tone: 'recall', label: status ? 'Answered a lesson' : 'Changed memory', note: status }
  }
  const label = `Recalled ${count(memories.length, 'memory', 'memories')}`
  return { tone: 'recall', label, note: reason ?? 'at the agent’s request' }
}
