import { checkpointsOf } from '../plugins/checkpoints/context.ts'
import { undoCall } from '../plugins/checkpoints/review/undo.ts'
import { eraseTraces } from '../plugins/memory/erase.ts'
import { digestFields } from '../plugins/memory/fields.ts'
import { Memories } from '../plugins/memory/memories.ts'
import { replaceWithText } from '../plugins/memory/notes.ts'
import type { PageContext } from './context.ts'
import type { CallName, Input } from './inputs.ts'
import type { Answers } from './shapes.ts'
import { active } from './views/active.ts'
import { checkup } from './views/checkup.ts'
import { diff } from './views/diff.ts'
import { listMemories } from './views/memories.ts'
import { overview } from './views/overview.ts'
import { pulse } from './views/pulse.ts'
import { session, sessions } from './views/sessions.ts'
import { timeline } from './views/timeline.ts'
import { usage } from './views/usage.ts'

type Calls = {
  [Name in CallName]: (
    context: PageContext,
    input: Input<Name>,
  ) => Answers[Name] | Promise<Answers[Name]>
}

/** All that the page can do. Nothing here allows code, passes a denial or changes a setting. */
export const CALLS: Calls = {
  overview,
  pulse,
  active,
  usage,
  checkup,
  sessions,
  session,
  timeline,
  diff,
  memories: listMemories,

  memory({ store }, { project, id }) {
    const memory = new Memories(store, project).get(id)
    return { ...memory, digests: digestFields(memory) }
  },

  edit: ({ store }, { project, id, base, ...changes }) =>
    new Memories(store, project).update(id, changes, base),

  supersede: ({ store }, { project, id, text }) =>
    replaceWithText(new Memories(store, project), id, text),

  forget({ store }, { project, id }) {
    const memories = new Memories(store, project)
    const isForgotten = !memories.find(id) && memories.hasSeen(id)
    if (!isForgotten) memories.forget([id])
    eraseTraces(store)
    return { id }
  },

  undo: (context, request) => undoCall(checkpointsOf(context), request),
}
