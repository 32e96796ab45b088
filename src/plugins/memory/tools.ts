import * as v from 'valibot'
import { label } from '../../core/context.ts'
import { UserError } from '../../core/errors.ts'
import { KINDS, SEVERITIES } from '../../core/memory.ts'
import type { McpTool } from '../../core/plugin.ts'
import { echoRemover } from '../../sessions/private-phrases.ts'
import type { BuiltinToolContext } from '../builtin.ts'
import { StaleEditError } from './edit.ts'
import { lastRead, noteRead, noteWritten } from './last-read.ts'
import { Memories } from './memories.ts'
import { LONGEST_TEXT } from './memory.ts'
import { assertReplaceable, keepNote } from './notes.ts'
import { citation, EVIDENCE, presentAll } from './present.ts'
import { quoteAll } from './quote.ts'
import { search } from './search/index.ts'

const MOST_FOUND = 20
const MOST_IDS = 10
const MOST_SIMILAR = 3
const PREVIEW_LENGTH = 360

const ID = v.pipe(v.string(), v.nonEmpty(), v.maxLength(500))
const IDS = v.pipe(v.array(ID), v.maxLength(MOST_IDS))
const TEXT = v.pipe(v.string(), v.nonEmpty(), v.maxLength(LONGEST_TEXT))

function optional<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)))
}

const PIN = optional(v.boolean(), 'Show it at the start of every session. Use sparingly.')
const LESSON = {
  severity: optional(v.picklist(SEVERITIES), 'For a lesson: how bad the mistake is.'),
  when: optional(
    v.pipe(v.string(), v.maxLength(500)),
    'For a lesson: the command or action that it is about.',
  ),
}

/** Inside a label, which no stored text can close or imitate. */
function framed(...lines: string[]): string {
  return label({ source: 'memory', text: lines.join('\n') })
}

function defineTool<Input extends v.ObjectEntries>(
  tool: McpTool<Input, BuiltinToolContext>,
): McpTool<Input, BuiltinToolContext> {
  return tool
}

const searchMemories = defineTool({
  description:
    'Search what was learned in earlier sessions of any agent in this project. Use it before ' +
    'repeating an investigation or a decision. Returns previews with ids, for fetch_memories.',
  readOnly: true,
  openWorld: false,
  input: {
    query: v.pipe(TEXT, v.description('Words, identifiers, paths, error text or a date.')),
    limit: optional(
      v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_FOUND)),
      'The default is 8.',
    ),
    kind: optional(v.picklist(KINDS), 'Only captured turns, saved notes or lessons.'),
  },
  run({ query, limit = 8, kind }, { store, projectId, state, record }) {
    const found = search(new Memories(store, projectId), query, { limit, kind }).map(
      ({ memory }) => memory,
    )
    record({ type: 'LOOKED', memories: found.map(({ id }) => id) })
    noteRead(state.session, found)
    if (found.length === 0) return 'No memory matches.'
    return framed(
      `Best matches first. ${EVIDENCE}`,
      ...presentAll(found, query, found.length * PREVIEW_LENGTH),
    )
  },
})

const fetchMemories = defineTool({
  description: 'Read memories in full, by the ids that a search or a recall gave.',
  readOnly: true,
  openWorld: false,
  input: {
    ids: v.pipe(IDS, v.nonEmpty()),
    offset: optional(
      v.pipe(v.number(), v.integer(), v.minValue(0)),
      'Where to go on in a text that was cut.',
    ),
  },
  run({ ids, offset = 0 }, { store, projectId, state, record }) {
    const memories = new Memories(store, projectId)
    const found = [...new Set(ids)].flatMap((id) => memories.find(id) ?? [])
    const unknown = ids.filter((id) => !memories.find(id))
    const missing = `This project has no memory with these ids: ${JSON.stringify(unknown)}.`
    if (found.length === 0) throw new UserError(missing)
    record({ type: 'LOOKED', memories: found.map(({ id }) => id) })
    noteRead(state.session, found)
    return framed(EVIDENCE, ...quoteAll(found, offset), ...(unknown.length > 0 ? [missing] : []))
  },
})

const saveMemory = defineTool({
  description:
    'Save one fact that a later session will need: a decision and its reason, a cause, a ' +
    'preference, or a lesson from a mistake. Returns similar memories, so that you can retire ' +
    'one that this makes out of date.',
  // A memory that it supersedes can still be fetched.
  destructive: false,
  openWorld: false,
  input: {
    text: v.pipe(TEXT, v.description('A few sentences that make sense on their own.')),
    kind: optional(v.picklist(['note', 'lesson']), 'A lesson is a mistake not to repeat.'),
    ...LESSON,
    supersedes: optional(IDS, 'The ids of memories that this one replaces.'),
    pinned: PIN,
    user_wide: optional(v.boolean(), 'It holds in every project, as a preference of the user may.'),
  },
  async run(
    { supersedes, user_wide: userWide, ...note },
    { store, projectId, caller, git, state, record },
  ) {
    const isAboutMistake = note.severity !== undefined || note.when !== undefined
    if (isAboutMistake && note.kind === 'note') {
      throw new UserError('Only a lesson has "severity" and "when". Set "kind" to "lesson".')
    }
    const memories = new Memories(store, projectId)
    const draft = {
      ...note,
      text: caller ? echoRemover(store, caller)(note.text) : note.text,
      ...(isAboutMistake && { kind: 'lesson' as const }),
      session: caller?.session,
      host: caller?.host,
      agent: caller?.agent && (caller.agent.type ?? caller.agent.id),
      branch: caller && (await git.branch().catch(() => undefined)),
    }
    const { result, memory } = await keepNote(memories, draft, { userWide, supersedes })
    record({ type: 'ACTION', memories: [memory.id] })

    const lines = [`${result === 'known' ? 'Already saved' : 'Saved'} as ${citation(memory)}.`]
    if (result === 'added' && memory.text !== note.text) {
      lines.push('Secrets or private parts were left out.')
    }
    const options = { limit: MOST_SIMILAR, exceptIds: [memory.id] }
    const similar = search(memories, memory.text, options).map((found) => found.memory)
    noteRead(state.session, [memory, ...similar])
    if (similar.length === 0) return framed(...lines)
    return framed(
      ...lines,
      'If it replaces one of these similar memories, set superseded_by on that one with update_memory.',
      EVIDENCE,
      ...presentAll(similar, memory.text, similar.length * PREVIEW_LENGTH),
    )
  },
})

const updateMemory = defineTool({
  description: 'Correct, pin or unpin a memory, or retire it in favour of a newer one.',
  destructive: true,
  openWorld: false,
  input: {
    id: ID,
    text: optional(TEXT, 'The whole new text.'),
    pinned: PIN,
    superseded_by: optional(ID, 'The memory that replaces it. It is then no longer found.'),
    ...LESSON,
  },
  async run({ id, superseded_by: supersededBy, ...rest }, { store, projectId, state, record }) {
    const memories = new Memories(store, projectId)
    const changes = { ...rest, supersededBy }
    if (Object.values(changes).every((value) => value === undefined)) {
      throw new UserError('Give something to change, such as "text", "pinned" or "superseded_by".')
    }
    if (supersededBy) {
      const successor = memories.get(supersededBy)
      if (supersededBy === id || successor.supersededBy) {
        throw new UserError(
          '"superseded_by" must name another memory, which is not itself superseded.',
        )
      }
      assertReplaceable(memories.get(id), successor.project)
    }
    const base = lastRead(state.session, id)
    const updated = await memories.update(id, changes, base).catch((error) => {
      if (!(error instanceof StaleEditError)) throw error
      throw new UserError(`${error.message} Read it again with fetch_memories, then update it.`)
    })
    noteWritten(state.session, updated, changes)
    record({ type: 'ACTION', memories: [id] })
    return framed(`Updated ${citation(updated)}.`)
  },
})

export const TOOLS = {
  search_memories: searchMemories,
  fetch_memories: fetchMemories,
  save_memory: saveMemory,
  update_memory: updateMemory,
}
