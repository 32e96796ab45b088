import type { Config } from '../../config/index.ts'
import type { Task, TaskResult } from '../runner/task.ts'

/** A bundled hook file. */
export interface Module {
  key: string
  path: string
  code?: string
  /** The name that its plugin goes by, which may differ from the one it gives itself. */
  name?: string
}

/** Besides a plugin's own tasks, the process can describe it and check its settings. */
export type ProcessTask = Task | { type: 'describe' } | { type: 'check-settings'; config: Config }

/** Asks the hook process to perform a task with each module in turn, and send a result for each. */
export interface Request {
  task: ProcessTask
  keys: string[]
  /** Those of the modules that the process has not been sent before. */
  newModules: Module[]
}

export interface Result extends TaskResult {
  printed?: string
  /** The process skipped the remaining modules, since this answer may end the chain. */
  isLast?: boolean
}
