import { defineTool, v } from 'belay-hooks'
import { decline } from './refusal.ts'

export const closeSession = defineTool({
  description:
    'Close this session in memory, with one short note of what was done, what was learned and ' +
    'what is left. The next session starts with it. Leave the summary out if nothing is worth keeping.',
  destructive: false,
  openWorld: false,
  input: {
    summary: v.optional(v.pipe(v.string(), v.description('The note, in a few sentences'))),
    declined: v.optional(
      v.pipe(v.boolean(), v.description('The user said not to save notes; stop asking for them')),
    ),
  },
  async run({ summary, declined }, { state, memory, record }) {
    if (declined) {
      decline(state)
      return 'Closed. Nothing was saved, and a note will not be asked for again in this project.'
    }
    if (!summary?.trim() || !memory.isOn) return 'Closed, with nothing saved.'
    const { id } = await memory.save({ text: summary })
    record({ type: 'ACTION', memories: [id] })
    return `Closed. The summary is saved as ${id}.`
  },
})
