import { defineTool, type State, type ToolContext, v } from 'belay-hooks'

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

export const confirmLessons = defineTool({
  description:
    'Answer the lessons for which Belay held a call. Act on each one first; then say whether you ' +
    'are applying it, it is not applicable, or it is refuted, with evidence. Then run the call again.',
  destructive: false,
  openWorld: false,
  input: { answers: v.pipe(v.array(ANSWER), v.nonEmpty(), v.maxLength(MOST_ANSWERS)) },
  async run({ answers }, context) {
    const ids = answers.map(({ id }) => id)
    for (const id of ids) {
      const memory = await context.memory.get(id)
      if (memory?.kind !== 'lesson') throw new Error(`No lesson has the id ${JSON.stringify(id)}.`)
    }

    const session = heldSession(context)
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
function heldSession({ caller, state }: ToolContext): State {
  const held = !caller && state.project.get<{ host: string; session: string }>('last held')
  return held ? state.ofSession(held.host, held.session) : state.session
}
