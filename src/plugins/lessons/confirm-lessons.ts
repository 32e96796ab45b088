import { randomUUID } from 'node:crypto'
import * as v from 'valibot'
import { UserError } from '../../core/errors.ts'
import type { State } from '../../core/plugin.ts'
import { stateFor } from '../../store/state.ts'
import { Memories } from '../memory/memories.ts'
import { defineTool, type ToolContext } from '../tool.ts'

const SHORTEST_EVIDENCE = 20
const MOST_ANSWERS = 50

const ANSWER = v.object({
  id: v.pipe(v.string(), v.description("The lesson's id")),
  verdict: v.picklist(['applying', 'not_applicable', 'refuted']),
  evidence: v.pipe(
    v.string(),
    v.description('What you did or checked, why it does not apply, or what shows it to be wrong'),
    v.trim(),
    v.minLength(SHORTEST_EVIDENCE, 'Say in a sentence what you did or checked'),
  ),
})

const confirmLessons = defineTool({
  name: 'confirm_lessons',
  description:
    'Answer the lessons for which Belay held a call. Act on each one first; then say whether you ' +
    'are applying it, it is not applicable, or it is refuted, with evidence. Then run the call again.',
  input: v.object({ answers: v.pipe(v.array(ANSWER), v.nonEmpty(), v.maxLength(MOST_ANSWERS)) }),
  run({ answers }, context) {
    const session = heldSession(context)
    const memories = new Memories(context.store, context.project)
    const stranger = answers.find(({ id }) => memories.find(id)?.kind !== 'lesson')
    if (stranger) throw new UserError(`No lesson has the id ${JSON.stringify(stranger.id)}.`)

    const ids = answers.map(({ id }) => id)
    const settled = session.update<string[]>('settled', (known = []) => [
      ...new Set([...known, ...ids]),
    ])
    for (const { id, verdict } of answers) {
      context.record({ type: 'ACTION', status: verdict, memories: [id] })
    }
    const open = (session.get<string[]>('open') ?? []).filter((id) => !settled.includes(id))
    if (open.length > 0) return `Noted. These still need an answer: ${open.join(', ')}.`
    const isAnyRefuted = answers.some(({ verdict }) => verdict === 'refuted')
    const advice = isAnyRefuted
      ? ' Correct a refuted lesson with update_memory, or tell the user.'
      : ''
    return `Every lesson is answered. Run the call again.${advice}`
  },
})

/** Where no hook announced the call, it is taken to be from the session that was last held. */
function heldSession({ caller, state, store, project, report }: ToolContext): State {
  const held = caller
    ? undefined
    : state.user.get<{ host: string; session: string }>(`held in ${project}`)
  if (!held) return state.session
  const event = { ...held, id: randomUUID() }
  return stateFor({ store, event, plugin: 'lessons', onTrouble: (error) => report(String(error)) })
    .session
}

export const TOOLS = [confirmLessons]
