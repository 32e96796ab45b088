import { messageOf, UserError } from '../../../core/errors.ts'
import { fields } from '../../../core/json.ts'
import { Memories } from '../../../plugins/memory/memories.ts'
import { Store } from '../../../store/store.ts'
import { currentHome } from '../../../system/home.ts'
import { currentPlace } from '../../command.ts'

const SQLITE_CORRUPT = 11

/** Runs `work` on the memories of the current folder's project. */
export async function withMemories(
  work: (memories: Memories, store: Store) => void | Promise<void>,
): Promise<void> {
  const { root } = currentHome()
  const store = new Store(root)
  try {
    await work(new Memories(store, currentPlace().project), store)
  } catch (error) {
    // Damage past the first pages shows only when a query reaches it.
    if (Number(fields(error).errcode) % 256 !== SQLITE_CORRUPT) throw error
    throw new UserError(
      `memory.db in ${root} is damaged (${messageOf(error)}) and is left as it is. ` +
        'Restore it from a backup or move it aside.',
    )
  } finally {
    store.close()
  }
}
