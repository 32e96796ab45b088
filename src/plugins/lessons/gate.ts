import { basename } from 'node:path'
import {
  type AnswerTo,
  clip,
  type HookEvent,
  label,
  type Memory,
  oneLine,
  SEVERITIES,
  type Tool,
} from 'belay-hooks'
import { type Action, actionsOf, isTriggered, writtenBy } from './actions.ts'
import { serverWithOpenScars } from './gitmem.ts'
import type { Context } from './settings.ts'

const MOST_LESSONS = 2000
const MOST_AT_ONCE = 8
const LONGEST_LESSON = 600
const LONGEST_QUOTE = 140
/** An agent may lack the tool for reasons that Belay cannot see, and must not be trapped. */
const MOST_DENIALS = 5

/** Denies a call for as long as lessons that apply to it are unanswered. */
export async function gate(
  event: HookEvent<'pre-tool'>,
  context: Context,
): Promise<AnswerTo<'pre-tool'> | undefined> {
  const { tool } = event
  if (tool.mcp?.server === 'belay') return
  const all = await context.memory.list({ kind: 'lesson', limit: MOST_LESSONS })
  const gitmem = serverWithOpenScars(context)
  if (all.length === 0 && !gitmem) return

  const actions = actionsOf(tool, context.settings)
  if (gitmem && actions.length > 0 && denialsOf(context, 'scars') < MOST_DENIALS) {
    countDenial(context, 'scars')
    const reason = `Its recall returned scars. Answer them with \`confirm_scars\` on the ${gitmem} MCP server, then try again.`
    const summary = `The agent must first answer the scars that ${gitmem} recalled.`
    return { decision: 'deny', reason, summary }
  }
  const relevant = findRelevant(all, tool, actions)
  const settled = relevant.length > 0 ? (context.state.session.get<string[]>('settled') ?? []) : []
  const open = relevant.filter(({ id }) => !settled.includes(id)).slice(0, MOST_AT_ONCE)
  return open.length > 0 ? await hold(event, open, context) : undefined
}

/** Gravest first. One with a trigger applies by that alone; any other by what it talks about. */
function findRelevant(lessons: Memory[], tool: Tool, actions: readonly Action[]): Memory[] {
  const files = actions.length > 0 ? writtenBy(tool).map((path) => basename(path)) : []
  const applies = ({ when, text }: Memory): boolean =>
    when
      ? isTriggered(when, tool, actions)
      : actions.some(({ about }) => about.test(text)) ||
        files.some((file) => file.length > 3 && text.includes(file))
  const rank = ({ severity = 'medium' }: Memory): number => SEVERITIES.indexOf(severity)
  return lessons.filter(applies).sort((a, b) => rank(b) - rank(a))
}

async function hold(
  { host, session }: HookEvent,
  open: Memory[],
  context: Context,
): Promise<AnswerTo<'pre-tool'>> {
  const { state, record } = context
  const memories = open.map(({ id }) => id)
  const isLastTime =
    !context.canCallTools() || countDenial(context, memories.join()) >= MOST_DENIALS
  state.session.update<string[]>(isLastTime ? 'settled' : 'open', (ids = []) => [
    ...new Set([...ids, ...memories]),
  ])
  state.project.set('last held', { host, session })
  record({ type: 'LOOKED', reason: 'apply to the call', memories })
  record({ type: 'DENIED', memories })

  const next = isLastTime
    ? 'Check the call against each. If it is still right, run it again and it will go ahead.'
    : "Answer each with Belay's `confirm_lessons` tool (applying, not applicable or refuted, with evidence), then run the call again."
  const lines = await Promise.all(open.map((lesson) => describeLesson(lesson, context)))
  const quoted = label({ source: 'lessons', text: lines.join('\n') })
  return {
    decision: 'deny',
    reason: `Lessons from earlier work bear on this call.\n${quoted}\n${next}`,
    summary: await summarise(open, context),
  }
}

async function summarise([gravest, ...others]: Memory[], { redact }: Context): Promise<string> {
  const quote = JSON.stringify(clip(oneLine(await redact(gravest?.text ?? '')), LONGEST_QUOTE))
  const which = others.length > 0 ? `this lesson and ${others.length} more` : 'this lesson'
  return `${quote}. The agent must weigh ${which} before it tries again. See \`belay lesson list\`.`
}

function denialsOf({ state }: Context, cause: string): number {
  return state.session.get<number>(`denials ${cause}`) ?? 0
}

/** Returns how often this has held a call now. */
function countDenial({ state }: Context, cause: string): number {
  return state.session.update<number>(`denials ${cause}`, (times = 0) => times + 1)
}

async function describeLesson(lesson: Memory, { redact }: Context): Promise<string> {
  const { id, severity = 'medium', text } = lesson
  return `- [${oneLine(id)}, ${severity}] ${clip(oneLine(await redact(text)), LONGEST_LESSON)}`
}
