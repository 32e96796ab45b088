import type { AnswerTo } from '../../core/answers.ts'
import { escapeLabels } from '../../core/context.ts'
import { messageOf } from '../../core/errors.ts'
import type { HookEvent } from '../../core/events.ts'
import type { States } from '../../core/hook-context.ts'
import { oneLine } from '../../core/text.ts'
import type { BuiltinContext } from '../builtin.ts'
import { callOf, findMatches } from './match.ts'
import { findUnmet } from './requires.ts'
import { readRules } from './rule.ts'
import { contextOf, type Objection, objectionOf } from './wording.ts'

/** Without state, there is no session in which a required command could have run. */
type Services = Pick<BuiltinContext, 'home' | 'config'> & { state?: States }

/** The tightest answer of the rules that match. A call that cannot be checked is asked about. */
export async function answerTo(
  event: HookEvent<'pre-tool'>,
  services: Services,
): Promise<AnswerTo<'pre-tool'>> {
  try {
    return await applyRules(event, services)
  } catch (error) {
    const cause = escapeLabels(oneLine(messageOf(error)))
    return { decision: 'ask', reason: `This call could not be checked against the rules: ${cause}` }
  }
}

async function applyRules(
  event: HookEvent<'pre-tool'>,
  services: Services,
): Promise<AnswerTo<'pre-tool'>> {
  const call = callOf(event, services)
  const matches = await findMatches(readRules(services.config).value, call)
  const matched = [...new Set(matches.map(({ rule }) => rule))]
  const denial = matched.find(({ written }) => written.decision === 'deny')
  if (denial) return { decision: 'deny', ...objectionOf(denial) }

  // One answer lets the whole call through, so every question is put in it.
  const asking = matched.filter(({ written }) => written.decision === 'ask')
  const questions = asking.map((rule) => objectionOf(rule))
  for (const { rule, position } of matches) {
    const unmet =
      rule.requires && (await findUnmet(rule.requires, position, event, services.state, call))
    if (unmet === 'unknown') questions.push(objectionOf(rule, unmet))
    else if (unmet) return { decision: 'deny', ...objectionOf(rule, unmet) }
  }

  const notes = matched.filter(({ written }) => written.context).map(contextOf)
  const all = (key: keyof Objection): string =>
    [...new Set(questions.map((question) => question[key]))].join(' ')
  return {
    ...(questions.length > 0 && {
      decision: 'ask',
      reason: all('reason'),
      summary: all('summary'),
    }),
    ...(notes.length > 0 && { context: notes.join('\n') }),
  }
}
