import * as v from 'valibot'
import { UserError } from '../core/errors.ts'
import { eraseTraces } from '../plugins/memory/erase.ts'
import { Memories } from '../plugins/memory/memories.ts'
import { KINDS, SEVERITIES } from '../plugins/memory/memory.ts'
import type { Store } from '../store/store.ts'
import { type Answers, MOST_LISTED } from './shapes.ts'
import { checkup } from './views/checkup.ts'
import { listMemories } from './views/memories.ts'
import { overview } from './views/overview.ts'
import { sessions } from './views/sessions.ts'
import { timeline } from './views/timeline.ts'
import { usage } from './views/usage.ts'

export interface PageContext {
  store: Store
  /** The project in which the page was started. */
  project: string
  /** Shortens a path for display. */
  labelOf(path: string): string
}

type Call<Answer> = (context: PageContext, body: string) => Answer | Promise<Answer>

const cursor = v.pipe(v.number(), v.safeInteger())
const limit = v.optional(
  v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_LISTED)),
  50,
)
const project = v.string()
const id = v.string()

/** All that the page can do. Nothing here allows code, passes a denial or changes a setting. */
export const CALLS: { [Name in keyof Answers]: Call<Answers[Name]> } = {
  overview: ({ store, project, labelOf }) => overview(store, project, labelOf),
  usage: ({ store }) => usage(store),
  checkup,
  sessions: taking({ project, limit }, (store, { project, limit }) =>
    sessions(store, new Memories(store, project), [project], limit),
  ),
  timeline: taking(
    {
      project,
      host: v.string(),
      session: v.string(),
      before: v.optional(cursor),
    },
    (store, { project, ...wanted }) => timeline(store, new Memories(store, project), wanted),
  ),
  memories: taking(
    {
      project,
      limit,
      query: v.optional(v.string(), ''),
      kind: v.optional(v.picklist(KINDS)),
      pinned: v.optional(v.boolean()),
    },
    (store, { project, ...wanted }) => listMemories(new Memories(store, project), wanted),
  ),
  memory: taking({ project, id }, (store, { project, id }) => new Memories(store, project).get(id)),
  edit: taking(
    {
      project,
      id,
      text: v.optional(v.string()),
      pinned: v.optional(v.boolean()),
      when: v.optional(v.pipe(v.string(), v.trim())),
      severity: v.optional(v.picklist(SEVERITIES)),
    },
    (store, { project, id, ...changes }) => new Memories(store, project).update(id, changes),
  ),
  forget: taking({ project, id }, (store, { project, id }) => {
    new Memories(store, project).forget([id])
    eraseTraces(store)
    return { id }
  }),
}

function taking<Fields extends v.ObjectEntries, Answer>(
  fields: Fields,
  run: (
    store: Store,
    input: v.InferOutput<v.StrictObjectSchema<Fields, undefined>>,
  ) => Answer | Promise<Answer>,
): Call<Answer> {
  const schema = v.pipe(v.string(), v.parseJson(), v.strictObject(fields))
  return ({ store }, body) => {
    const input = v.safeParse(schema, body)
    if (!input.success) throw new UserError(v.summarize(input.issues))
    return run(store, input.output)
  }
}
