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

/** Why a call is denied, asked about or held. */
export function reasonOf(rule: Rule, unmet?: Unmet): string {
  const { command, path, mcp, decision, requires, reason } = rule.written
  const subject = `${path ? 'changes to ' : ''}${quoted(command ?? path ?? mcp ?? '')}`
  const whose = rule.isFromRepository ? "This repository's" : "The user's"
  const sentences = [
    reason && (rule.isFromRepository ? quotedFromRepository(reason) : reason),
    unmet && `${quoted(requires ?? '')} must succeed after the last change to a file.`,
    unmet && UNMET[unmet],
    !reason && !unmet && (decision === 'deny' ? 'This is not allowed.' : 'This needs approval.'),
    `(${whose} rule for ${subject}.)`,
  ]
  return escapeLabels(sentences.filter(Boolean).join(' '))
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
