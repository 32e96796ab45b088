import * as v from 'valibot'
import { isOff } from '../../config/switches.ts'
import { Memories } from '../memory/memories.ts'
import { defineTool } from '../tool.ts'
import { decline } from './refusal.ts'

const closeSession = defineTool({
  name: 'close_session',
  description:
    'Close this session in memory, with one short note of what was done, what was learned and ' +
    'what is left. The next session starts with it. Leave the summary out if nothing is worth keeping.',
  input: v.object({
    summary: v.optional(v.pipe(v.string(), v.description('The note, in a few sentences'))),
    declined: v.optional(
      v.pipe(v.boolean(), v.description('The user said not to save notes; stop asking for them')),
    ),
  }),
  async run({ summary, declined }, { store, state, project, caller, off, record }) {
    if (declined) {
      decline(state, project)
      return 'Closed. Nothing was saved, and a note will not be asked for again in this project.'
    }
    if (!summary?.trim() || isOff(off, 'memory')) return 'Closed, with nothing saved.'
    const { memory } = await new Memories(store, project).save({
      text: summary,
      session: caller?.session,
      host: caller?.host,
      agent: caller?.agent?.type,
    })
    record({ type: 'ACTION', memories: [memory.id] })
    return `Closed. The summary is saved as ${memory.id}.`
  },
})

export const TOOLS = [closeSession]
