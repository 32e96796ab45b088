import { DEFAULT_TIMEOUT_SECONDS } from '../../core/dispatch.ts'
import type { OnFailure } from '../../core/plugin.ts'
import type { Manifest } from './manifest.ts'
import {
  EVENTS,
  type Interpreter,
  interpreterOf,
  OVERLAY_EVENTS,
  type OverlayEvent,
  RUNTIMES,
} from './vocabulary.ts'

export interface PlannedHook {
  event: OverlayEvent
  /** Absent for a `hook.<ext>` of which none can run here. */
  path?: string
  interpreter?: Interpreter
  runs: boolean
  match?: string[]
  sets: string[]
  timeout: number
  onFailure: OnFailure
}

export interface MachineFacts {
  isWindows: boolean
  hasFile: (path: string) => boolean
  hasInterpreter: (interpreter: Interpreter) => boolean
  /** The bound on one run, in seconds. */
  timeout: number
}

export interface Plan {
  hooks: PlannedHook[]
  /** The root scripts that were wanted, when none of them can run here. */
  notRun: string[]
}

/** Whether the event could have a hook, which can be told without looking at the machine. */
export function mayHook({ hooks, without }: Manifest, event: OverlayEvent): boolean {
  const entry = hooks[event]
  return entry === undefined
    ? EVENTS[event].isDefault && !without.includes('hooks')
    : entry !== false
}

export function planHooks(manifest: Manifest, facts: MachineFacts): Plan {
  const candidates = RUNTIMES.map((runtime) => ({
    ...runtime,
    path: `hook${runtime.extension}`,
  })).filter(({ path }) => facts.hasFile(path))
  const rootHook = candidates.find(
    ({ windows = facts.isWindows, interpreter }) =>
      windows === facts.isWindows && facts.hasInterpreter(interpreter),
  )
  const events = OVERLAY_EVENTS.filter((event) => mayHook(manifest, event))
  const hooks = events.flatMap((event): PlannedHook[] => {
    const entry = manifest.hooks[event] || undefined
    if (!entry && !rootHook) return []
    const {
      run: path = rootHook?.path,
      match,
      sets = [],
      on_failure: onFailure = 'report',
    } = entry ?? {}
    const interpreter = path === undefined ? undefined : interpreterOf(path)
    const runs = interpreter !== undefined && facts.hasInterpreter(interpreter)
    const timeout = Math.min(entry?.timeout ?? DEFAULT_TIMEOUT_SECONDS, facts.timeout)
    return [{ event, path, interpreter, runs, match, sets, timeout, onFailure }]
  })
  const wantsRootHook = events.some((event) => !(manifest.hooks[event] || undefined)?.run)
  return { hooks, notRun: wantsRootHook && !rootHook ? candidates.map(({ path }) => path) : [] }
}

/** A tool of unknown kind might do anything, so it matches every hook of the event. */
export function isMatch(match: readonly string[] | undefined, value: string | undefined): boolean {
  return match === undefined || value === 'other' || match.some((each) => each === value)
}

export type Support = (event: OverlayEvent) => 'fires' | 'partial' | 'never'

/** The warnings about an overlay's hooks at each session start, as the specification names them. */
export function activationReports(
  { hooks, notRun }: Plan,
  isAllowed: boolean,
  identity: string,
  support: Support,
): [string, string][] {
  const reports = notRun.map((file): [string, string] => ['script-not-run', file])
  if (hooks.length > 0 && !isAllowed) return [...reports, ['hook-not-allowed', identity]]
  for (const { event } of hooks) {
    if (support(event) === 'never') reports.push(['hook-unsupported', event])
    if (support(event) === 'partial') reports.push(['hook-partial', event])
  }
  return reports
}
