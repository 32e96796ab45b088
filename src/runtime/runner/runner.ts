import { klona } from 'klona/json'
import QuickLRU from 'quick-lru'
import { readTable } from '../../config/table.ts'
import type { EntryDetails } from '../../core/entry.ts'
import { messageOf } from '../../core/errors.ts'
import type { HookContext, States } from '../../core/hook-context.ts'
import { isStopped } from '../../core/outcome.ts'
import { findHook, type Plugin } from '../../core/plugin.ts'
import { copyEvent } from './event-copy.ts'
import { pickVariables, type Task, type TaskResult } from './task.ts'
import { callTool } from './tool.ts'

const LARGEST_ANSWER = 1024 * 1024
/** A blocked event's commits are never asked for, so only the latest are kept. */
const MOST_PENDING = 16

/** What a plugin has handed to its context. */
interface Collected {
  warnings: string[]
  entries: EntryDetails[]
  commits: (() => unknown)[]
}

export type Services = Pick<
  HookContext,
  'settingsOf' | 'canCallTools' | 'memory' | 'sessions' | 'git' | 'redact'
>

/** Where a plugin's state and services come from. */
export interface Backend {
  withState(
    owner: { plugin: string; task: Task; report: (warning: string) => void },
    work: (state: States) => Promise<unknown>,
  ): Promise<unknown>
  services(task: Task): Services
  /** The plugins' settings are checked elsewhere, so their problems are not reported again. */
  hasCheckedSettings?: boolean
}

/** Runs a plugin's code with its context, so that a plugin behaves the same wherever it runs. */
export class Runner {
  readonly #backend: Backend
  /** Hooks whose commits wait for the verdict, by event and plugin. */
  readonly #pending = new QuickLRU<string, Collected>({ maxSize: MOST_PENDING })

  constructor(backend: Backend) {
    this.#backend = backend
  }

  /** Never throws. What the plugin throws comes back as `error`. */
  async perform(plugin: Plugin, task: Task): Promise<TaskResult> {
    const key = `${task.event.id} ${plugin.name}`
    let pending = task.type === 'commit' ? this.#pending.get(key) : undefined
    this.#pending.delete(key)
    const collected = pending ?? { warnings: [], entries: [], commits: [] }

    const attempt = async (state: States): Promise<unknown> => {
      // A commit without pending work has met a lock, or its process was replaced. The hook then
      // runs again, and hands over the same work because its state is replayed.
      const value = pending ? undefined : await this.#run(plugin, task, state, collected)
      pending = undefined
      if (commitsNow(task)) for (const work of collected.commits) await work()
      return task.type === 'commit' ? undefined : toJson(value)
    }

    try {
      const report = (warning: string): void => void collected.warnings.push(warning)
      const value = await this.#backend.withState({ plugin: plugin.name, task, report }, attempt)
      if (task.type !== 'hook' || collected.commits.length === 0) {
        return { value, ...drain(collected) }
      }
      this.#pending.set(key, collected)
      return { value, hasCommit: true, ...drain(collected) }
    } catch (error) {
      return { error: messageOf(error), ...drain(collected) }
    }
  }

  async #run(plugin: Plugin, task: Task, state: States, collected: Collected): Promise<unknown> {
    // An earlier attempt may have got part of the way.
    collected.entries.length = 0
    collected.commits.length = 0
    const context = this.#context(plugin, task, state, collected)
    if (task.type === 'tool') return await callTool(plugin, task, context)
    const event = copyEvent(task.event, task.config.shell.wrappers, task.env)
    if (task.type !== 'observe') return await findHook(plugin, event.name)?.run(event, context)
    await plugin.observe?.(event, klona(task.outcome), context)
    return undefined
  }

  #context(plugin: Plugin, task: Task, state: States, collected: Collected): HookContext {
    const { config, env, effects, dryRun } = task
    const { value: settings, problems } = readTable(plugin, config)
    if (!this.#backend.hasCheckedSettings) collected.warnings.push(...problems)
    return {
      ...this.#backend.services(task),
      settings,
      env: pickVariables(env, plugin.variables),
      state,
      dryRun,
      effects: [...effects],
      onCommit: (work) => void collected.commits.push(work),
      report: (warning) => void collected.warnings.push(String(warning)),
      record: (entry) => void collected.entries.push(toJson({ ...entry, by: plugin.name })),
    }
  }
}

/** Only a hook has a verdict to wait for. */
function commitsNow(task: Task): boolean {
  if (task.dryRun || task.type === 'hook') return false
  return task.type !== 'observe' || !isStopped(task.outcome)
}

/** Takes the warnings and entries out, so that each is passed on once. */
function drain({ warnings, entries }: Collected): Pick<TaskResult, 'warnings' | 'entries'> {
  return {
    ...(warnings.length > 0 && { warnings: warnings.splice(0) }),
    ...(entries.length > 0 && { entries: entries.splice(0) }),
  }
}

/** The value as it would arrive from another process. */
function toJson<Value>(value: Value): Value {
  if (value === undefined) return value
  const json = JSON.stringify(value) ?? '"not JSON"'
  if (json.length > LARGEST_ANSWER) throw new Error('its answer is over the limit of 1 MiB')
  return JSON.parse(json)
}
