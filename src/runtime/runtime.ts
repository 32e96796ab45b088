import type { HookEvent } from '../core/events.ts'
import type { Outcome } from '../core/outcome.ts'
import { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { type Dedupe, dedupeInStore } from './dedupe.ts'
import type { FilePlugins } from './hook-files/plugins.ts'
import { ProjectHooks } from './hook-files/project.ts'
import { UserHooks } from './hook-files/user.ts'
import { Pool } from './hook-process/pool.ts'
import { type Jobs, localJobs } from './jobs.ts'
import { saveRefusers } from './refusers.ts'
import type { Invocation } from './runner/task.ts'

const NEVER_WAIT_FOR_LOCKS = 0

export type FolderName = 'user' | 'project'

/** An outcome that the plugins of one folder have yet to observe. */
export interface Observation {
  folder: FolderName
  invocation: Invocation
  outcome: Outcome
}

export interface RuntimeOptions {
  /** Where slow work is done, if not on this thread. */
  background?: Jobs
  dedupe?: Dedupe
  /** Without it, the reply waits for every observer. */
  observeLater?: (observation: Observation) => Promise<void> | undefined
}

/** What lasts from one event to the next. The server has one, and so has each shorter process. */
export class Runtime {
  readonly home: Home
  /** Fails at once on a lock, since waiting would block every other session's verdict. */
  readonly store: Store
  /** Waits for a lock. The server's own thread must never use it. */
  readonly patientStore: Store
  readonly pool: Pool
  readonly userHooks: UserHooks
  readonly projectHooks: ProjectHooks
  readonly dedupe: Dedupe
  readonly background: Jobs
  readonly observeLater: RuntimeOptions['observeLater']
  readonly #foreground: Jobs

  constructor(home: Home, { background, dedupe, observeLater }: RuntimeOptions = {}) {
    this.home = home
    this.store = new Store(home.root, NEVER_WAIT_FOR_LOCKS)
    this.patientStore = new Store(home.root)
    this.pool = new Pool(home)
    this.userHooks = new UserHooks(home, this.pool, ({ plugins }) => saveRefusers(home, plugins))
    this.projectHooks = new ProjectHooks(home, this.pool)
    this.dedupe = dedupe ?? dedupeInStore(this.store)
    this.background = background ?? localJobs(home, this.patientStore)
    this.observeLater = observeLater
    this.#foreground = localJobs(home, this.store)
  }

  /** Tool events stay on this thread, so that the guard never queues behind a search or a lock. */
  jobsFor(event: HookEvent): Jobs {
    return 'tool' in event ? this.#foreground : this.background
  }

  close(): void {
    this.pool.close()
    this.store.close()
    this.patientStore.close()
  }
}

export async function withRuntime<Result>(
  home: Home,
  work: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const runtime = new Runtime(home)
  try {
    return await work(runtime)
  } finally {
    runtime.close()
  }
}

/** For a command that only wants to know of them. */
export function loadUserPlugins(home: Home): Promise<FilePlugins> {
  return withRuntime(home, ({ userHooks }) => userHooks.load())
}

/** Tells the launcher again which events to refuse if Belay cannot run. */
export async function refreshRefusals(home: Home): Promise<void> {
  saveRefusers(home, (await loadUserPlugins(home)).plugins)
}
