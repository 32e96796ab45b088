import { finishJoins } from '../../../projects/join.ts'
import type { Store } from '../../../store/store.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { currentProjectId } from '../../../terminal/project.ts'
import { memoryJoiner } from '../join.ts'
import { Memories } from '../memories.ts'

/** Runs `work` on the memories of the current folder's project. */
export async function withMemories(
  work: (memories: Memories, store: Store) => void | Promise<void>,
): Promise<void> {
  const home = currentHome()
  const projectId = await currentProjectId()
  await withStore(home.root, async (store) => {
    await finishJoins(home, store, projectId, [memoryJoiner])
    await work(new Memories(store, projectId), store)
  })
}
