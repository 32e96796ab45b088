import type { AnswerTo } from '../../core/answers.ts'
import { label } from '../../core/context.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip, oneLine } from '../../core/text.ts'
import { redactPatterns } from '../../store/secret-patterns.ts'
import { isMcpServing } from '../../system/presence.ts'
import type { Builtin, BuiltinContext } from '../builtin.ts'
import type { Memory } from '../memory/memory.ts'
import { actionsOf } from './actions.ts'
import { followScars, unansweredScars } from './gitmem.ts'
import { applying, lessonsOf } from './lookup.ts'

const MOST_AT_ONCE = 8
const LONGEST_LESSON = 600
/** An agent may lack the tool for reasons that Belay cannot see, and must not be trapped. */
const MOST_DENIALS = 5

export const lessons: Builtin = {
  name: 'lessons',
  needs: [{ event: 'pre-tool', effect: 'deny', to: 'hold a call for its lessons' }],
  tools: async () => (await import('./confirm-lessons.ts')).TOOLS,
  hooks: {
    'pre-tool': gate,
    'post-tool': { match: ['other'], run: followScars },
  },
}

function gate(
  event: HookEvent<'pre-tool'>,
  context: BuiltinContext,
): AnswerTo<'pre-tool'> | undefined {
  const { tool, projectId: project } = event
  if (['read', 'search', 'fetch', 'think'].includes(tool.kind) || tool.mcp?.server === 'belay')
    return
  const all = lessonsOf(context.store, project)
  const scarsOn = unansweredScars(context)
  if (all.length === 0 && !scarsOn) return

  const actions = actionsOf(tool, context.config.lessons)
  if (scarsOn && actions.length > 0 && timesDenied(context, 'scars') < MOST_DENIALS) {
    const reason = `Its recall returned scars. Answer them with \`confirm_scars\` on the ${scarsOn} MCP server, then try again.`
    return { decision: 'deny', reason }
  }
  const relevant = applying(all, tool, actions)
  const settled = relevant.length > 0 ? (context.state.session.get<string[]>('settled') ?? []) : []
  const open = relevant.filter(({ id }) => !settled.includes(id)).slice(0, MOST_AT_ONCE)
  return open.length > 0 ? hold(event, open, context) : undefined
}

function hold(event: HookEvent, open: Memory[], context: BuiltinContext): AnswerTo<'pre-tool'> {
  const { session, user } = context.state
  const memories = open.map(({ id }) => id)
  const canConfirm = isMcpServing(context.home, event)
  const isLastTime = !canConfirm || timesDenied(context, memories.join()) >= MOST_DENIALS - 1
  if (isLastTime) session.update<string[]>('settled', (ids = []) => [...ids, ...memories])
  else session.update<string[]>('open', (ids = []) => [...new Set([...ids, ...memories])])
  user.set(`held in ${event.projectId}`, { host: event.host, session: event.session })
  context.record({ type: 'LOOKED', reason: 'apply to the call', memories })
  context.record({ type: 'DENIED', memories })

  const next = isLastTime
    ? 'Check the call against each. If it is still right, run it again and it will go ahead.'
    : "Answer each with Belay's `confirm_lessons` tool (applying, not applicable or refuted, with evidence), then run the call again."
  const text = open.map(lineOf).join('\n')
  return {
    decision: 'deny',
    reason: `Lessons from earlier work bear on this call.\n${label({ source: 'lessons', text })}\n${next}`,
  }
}

/** How often this has held a call before. Counts this time too. */
function timesDenied({ state }: BuiltinContext, what: string): number {
  return state.session.update<number>(`denials ${what}`, (times = 0) => times + 1) - 1
}

function lineOf({ id, severity = 'medium', text }: Memory): string {
  return `- [${oneLine(id)}, ${severity}] ${clip(oneLine(redactPatterns(text)), LONGEST_LESSON)}`
}
