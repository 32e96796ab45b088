import * as v from 'valibot'
import { UserError } from '../core/errors.ts'
import { KINDS, SEVERITIES } from '../core/memory.ts'
import { eraseTraces } from '../plugins/memory/erase.ts'
import { digestFields, FIELDS } from '../plugins/memory/fields.ts'
import { Memories } from '../plugins/memory/memories.ts'
import { idsOf } from '../projects/index.ts'
import type { PageContext } from './context.ts'
import { type Answers, MOST_LISTED } from './shapes.ts'
import { checkup } from './views/checkup.ts'
import { listMemories } from './views/memories.ts'
import { overview } from './views/overview.ts'
import { sessions } from './views/sessions.ts'
import { timeline } from './views/timeline.ts'
import { usage } from './views/usage.ts'

type Call<Answer> = (context: PageContext, body: string) => Answer | Promise<Answer>

const cursor = v.pipe(v.number(), v.safeInteger())
const limit = v.optional(
  v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_LISTED)),
  50,
)
const id = v.string()

/** All that the page can do. Nothing here allows code, passes a denial or changes a setting. */
export const CALLS: { [Name in keyof Answers]: Call<Answers[Name]> } = {
  overview,
  usage: ({ store }) => usage(store),
  checkup,
  sessions: inProject({ limit }, ({ project, limit }, memories, { home, store }) =>
    sessions(store, memories, idsOf(home, project), limit),
  ),
  timeline: inProject(
    { host: v.string(), session: v.string(), before: v.optional(cursor) },
    ({ project: _, ...wanted }, memories, { store }) => timeline(store, memories, wanted),
  ),
  memories: inProject(
    {
      limit,
      query: v.optional(v.string(), ''),
      kind: v.optional(v.picklist(KINDS)),
      pinned: v.optional(v.boolean()),
    },
    (wanted, memories) => listMemories(memories, wanted),
  ),
  memory: inProject({ id }, ({ id }, memories) => {
    const memory = memories.get(id)
    return { ...memory, digests: digestFields(memory) }
  }),
  edit: inProject(
    {
      id,
      text: v.optional(v.string()),
      pinned: v.optional(v.boolean()),
      when: v.optional(v.pipe(v.string(), v.trim())),
      severity: v.optional(v.picklist(SEVERITIES)),
      base: v.optional(v.record(v.picklist(FIELDS), v.string())),
    },
    ({ project: _, id, base, ...changes }, memories) => memories.update(id, changes, base),
  ),
  forget: inProject({ id }, ({ id }, memories, { store }) => {
    memories.forget([id])
    eraseTraces(store)
    return { id }
  }),
}

type Input<Fields extends v.ObjectEntries> = { project: string } & v.InferOutput<
  v.StrictObjectSchema<Fields, undefined>
>

/** A call that takes a project's id and these fields. */
function inProject<Fields extends v.ObjectEntries, Answer>(
  fields: Fields,
  run: (input: Input<Fields>, memories: Memories, context: PageContext) => Answer | Promise<Answer>,
): Call<Answer> {
  const schema = v.pipe(
    v.string(),
    v.parseJson(),
    v.strictObject({ project: v.string(), ...fields }),
  )
  return (context, body) => {
    const parsed = v.safeParse(schema, body)
    if (!parsed.success) throw new UserError(v.summarize(parsed.issues))
    const input = parsed.output as Input<Fields>
    return run(input, new Memories(context.store, input.project), context)
  }
}
