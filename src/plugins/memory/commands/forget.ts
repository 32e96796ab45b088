import { UserError } from '../../../core/errors.ts'
import { count } from '../../../core/text.ts'
import { idsOf } from '../../../projects/index.ts'
import { eraseSessionText } from '../../../sessions/erase.ts'
import type { Store } from '../../../store/store.ts'
import { currentHome } from '../../../system/home.ts'
import { canAsk, confirm } from '../../../terminal/ask.ts'
import { print } from '../../../terminal/output.ts'
import { prettyCurrentProject } from '../../../terminal/project.ts'
import { eraseTraces } from '../erase.ts'
import type { Memories } from '../memories.ts'
import { dropOpenTurns } from '../open-turns.ts'
import { parseTime } from '../transfer/time.ts'
import { withMemories } from './with-memories.ts'

/** Where nobody can be asked, more than this need `--yes`. */
const FEW = 10

interface Options {
  session?: string
  before?: string
  all?: boolean
  yes?: boolean
}

export function forget(ids: string[], { session, before, all, yes }: Options): Promise<void> {
  const isInBulk = session !== undefined || before !== undefined || all === true
  if (isInBulk === ids.length > 0) {
    throw new UserError('Give either ids, or --session ID, --before DATE or --all.')
  }
  const selection = { session, before: before === undefined ? undefined : readDate(before) }
  return withMemories(async (memories, store) => {
    const chosen = isInBulk ? memories.idsOf(selection) : [...new Set(ids)]
    if (isInBulk && !yes && !(await agrees(chosen.length))) return print('Nothing was forgotten.')
    if (isInBulk) eraseUncaptured(memories, store, selection)
    const forgotten = memories.forget(chosen)
    eraseTraces(store, { hasErasedSessions: isInBulk })
    print(`Forgot ${count(forgotten.length, 'memory', 'memories')}.`)
    if (session !== undefined && chosen.length === 0) {
      print('`belay memory list --json` shows the session of each memory in this project.')
    }
  })
}

function readDate(written: string): string {
  const time = parseTime(written)
  if (time) return time
  throw new UserError('--before takes a date such as 2024-03-01, or 2024-03-01T09:30:00+01:00.')
}

async function agrees(amount: number): Promise<boolean> {
  const what = `${count(amount, 'memory', 'memories')} of ${prettyCurrentProject()}`
  if (amount > 0 && canAsk()) return await confirm(`Forget ${what}? This cannot be undone.`)
  if (amount <= FEW) return true
  throw new UserError(`This would forget ${what} for good. To go ahead, add --yes.`)
}

/** The same sessions hold text that never became a memory, which a hand-off could still tell. */
function eraseUncaptured(memories: Memories, store: Store, { session, before }: Options): void {
  const projectIds = idsOf(currentHome(), memories.project)
  const until = before ? Date.parse(before) : Date.now()
  const sessions = eraseSessionText(store, projectIds, { session, before: until })
  dropOpenTurns(store, sessions, until)
}
