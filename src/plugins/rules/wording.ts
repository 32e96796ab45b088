import { escapeLabels } from '../../core/context.ts'
import { clip, oneLine } from '../../core/text.ts'
import type { Unmet } from './requires.ts'
import type { Rule } from './rule.ts'

/** For each text of a repository's, which is anybody's. */
const LONGEST_QUOTE = 1000
const RUN_IT =
  'Run exactly that, with no pipe or fallback that would hide a failure, then try again.'

const UNMET: Record<Unmet, string> = {
  'not-run': `It has not, in this session. ${RUN_IT}`,
  failed: 'Its last run failed. Mend the cause and run it again.',
  changed: `Files have changed since it ran. ${RUN_IT}`,
  changing: 'An earlier command of this line may change files. Run that one in a call of its own.',
  unknown: 'It ran, but this agent has not reported how it ended. Run it in the foreground.',
}

export interface Objection {
  reason: string
  summary: string
}

/** Why a call is denied, asked about or held. The person is spared the advice to the agent. */
export function objectionOf(rule: Rule, unmet?: Unmet): Objection {
  const { command, path, mcp, decision, requires, reason } = rule.written
  const subject = `${path ? 'changes to ' : ''}${quoted(command ?? path ?? mcp ?? '')}`
  const why = [
    reason && (rule.isFromRepository ? quotedFromRepository(reason) : reason),
    unmet && `${quoted(requires ?? '')} must succeed after the last change to a file.`,
    !reason && !unmet && (decision === 'deny' ? 'This is not allowed.' : 'This needs approval.'),
  ]
  const say = (...more: (string | undefined)[]): string =>
    escapeLabels([...why, ...more].filter(Boolean).join(' '))
  const advice = unmet && UNMET[unmet]
  if (rule.isFromRepository) {
    const source = `(This repository's rule for ${subject}.)`
    return { reason: say(advice, source), summary: say(source) }
  }
  return {
    reason: say(advice, `(The user's rule for ${subject}.)`),
    summary: say(`(Your rule for ${subject}, which you can change in Belay's config.toml.)`),
  }
}

export function contextOf({ written: { context = '' }, isFromRepository }: Rule): string {
  return isFromRepository ? quotedFromRepository(context) : context
}

/** The text can neither end its quotes nor start a line, so it cannot pass for the user's. */
function quotedFromRepository(text: string): string {
  return `The repository's .belay/config.toml says: ${quoted(text)}`
}

function quoted(text: string): string {
  return JSON.stringify(clip(oneLine(text), LONGEST_QUOTE))
}
