// The rules' part of `belay explain`.
import type { SettingsFiles } from '../../config/table.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip, oneLine } from '../../core/text.ts'
import { columns, paint, pretty, warn } from '../../terminal/output.ts'
import type { BuiltinContext } from '../builtin.ts'
import { answerTo } from './answer.ts'
import { callOf, findMatches } from './match.ts'
import { placeOfRule, type Rule, readRules, type Written } from './rule.ts'

interface RuleSummary extends Written {
  /** Its file and line. */
  id: string
}

interface Explanation {
  matched: RuleSummary[]
  decision?: 'deny' | 'ask'
  reason?: string
}

export function summarizeRules(files: SettingsFiles): RuleSummary[] {
  return readAndWarn(files).map(summaryOf)
}

/** As for a new session, in which no required command has run yet. */
export async function explainRules(
  event: HookEvent<'pre-tool'>,
  services: Pick<BuiltinContext, 'home' | 'config'>,
): Promise<Explanation> {
  const rules = readAndWarn(services.config)
  const { decision, reason } = await answerTo(event, services)
  // If this fails, so has the answer, whose reason gives the cause.
  const matches = await findMatches(rules, callOf(event, services)).catch(() => [])
  return { matched: [...new Set(matches.map(({ rule }) => rule))].map(summaryOf), decision, reason }
}

export function describeRules(title: string, summaries: readonly RuleSummary[]): string[] {
  const rows = summaries.map(({ id, ...written }) => {
    const pairs = Object.entries(written).map(([key, value]) => `${key} = "${clip(value, 80)}"`)
    return [paint('cyan', pretty(id)), oneLine(pairs.join(', '))]
  })
  return rows.length > 0 ? [paint('bold', title), ...columns(rows, '  '), ''] : []
}

function readAndWarn(files: SettingsFiles): Rule[] {
  const { value, problems } = readRules(files)
  const unreadable = [files.user, files.repository].flatMap((file) => file?.problem ?? [])
  for (const problem of [...unreadable, ...problems]) warn(problem)
  return value
}

function summaryOf(rule: Rule): RuleSummary {
  return { id: placeOfRule(rule), ...rule.written }
}
