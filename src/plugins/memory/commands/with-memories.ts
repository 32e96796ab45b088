import { Store } from '../../../store/store.ts'
import { currentHome } from '../../../system/home.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { Memories } from '../memories.ts'

/** Runs `work` on the memories of the current folder's project. */
export async function withMemories(
  work: (memories: Memories, store: Store) => void | Promise<void>,
): Promise<void> {
  const store = new Store(currentHome().root)
  try {
    await work(new Memories(store, currentPlace().project), store)
  } finally {
    store.close()
  }
}
