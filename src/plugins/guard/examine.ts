import { homedir } from 'node:os'
import { escapeLabels } from '../../core/context.ts'
import { messageOf } from '../../core/errors.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip, oneLine } from '../../core/text.ts'
import { redact } from '../../store/redact.ts'
import type { BuiltinContext } from '../builtin.ts'
import { type Finding, judge } from './judge.ts'
import type { OwnWork } from './own-work.ts'
import type { GuardSettings } from './settings.ts'

const LONGEST_LOSS = 1200

/** Why a call must be stopped. It has no finding if its command line could not be read at all. */
export interface Objection {
  reason: string
  /** The same for the person, without the advice to the agent. */
  summary: string
  finding?: Finding
}

type Services = Pick<BuiltinContext<GuardSettings>, 'home' | 'settings' | 'off' | 'env'>

export async function examine(
  { tool, cwd, worktree }: HookEvent<'pre-tool'>,
  { home, settings, off, env }: Services,
  ownWork?: OwnWork,
): Promise<Objection | undefined> {
  const rulesOff = settings.off.map((id) => (id.startsWith('guard.') ? id : `guard.${id}`))
  try {
    const { commands } = tool
    const place = { cwd, worktree, userHome: homedir() }
    const context = { tool, commands, ...place, belay: home, settings, env }
    const finding = await judge(context, [...off, ...rulesOff], ownWork?.excuses)
    return finding && { finding, ...describeFinding(finding, ownWork) }
  } catch (error) {
    return describeUnchecked(messageOf(error))
  }
}

function describeFinding(finding: Finding, ownWork?: OwnWork): Objection {
  const { rule, words, isUnchecked } = finding
  if (isUnchecked) return describeUnchecked(words)
  const say = (...more: (string | undefined)[]): string => {
    const sentences = [words, ...more].flatMap((text) => (text ? sentence(text) : []))
    return `${sentences.join(' ')} (Rule ${rule.id}.)`
  }
  return {
    reason: say(ownWork?.whose(finding, "the user's"), rule.instead),
    summary: say(ownWork?.whose(finding, 'your')),
  }
}

function describeUnchecked(cause: string): Objection {
  const summary = `This call could not be checked: ${sentence(cause)}`
  const advice = 'Remove the cause, or do it in smaller steps that name their paths.'
  return { reason: `${summary} ${advice}`, summary }
}

/** A loss quotes file names and commit subjects, which are anybody's text. */
function sentence(text: string): string {
  return clip(escapeLabels(oneLine(redact(text))), LONGEST_LOSS).replace(/(?<![.…])$/, '.')
}
