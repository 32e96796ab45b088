import { Store } from './store.ts'

/** Runs `work` on the databases in a folder, and closes them afterwards. */
export async function withStore<Result>(
  root: string,
  work: (store: Store) => Result | Promise<Result>,
): Promise<Result> {
  const store = new Store(root)
  try {
    return await work(store)
  } finally {
    store.close()
  }
}
