import { loadConfig } from '../config/index.ts'
import { isOff } from '../config/switches.ts'
import { EFFECTS, type Effect } from '../core/answers.ts'
import { type Conditions, dispatch, type Step } from '../core/dispatch.ts'
import type { EntryDetails } from '../core/entry.ts'
import { messageOf } from '../core/errors.ts'
import { type HookEvent, matches } from '../core/events.ts'
import type { HostProtocol } from '../core/host.ts'
import { notice, type Outcome } from '../core/outcome.ts'
import { hookOf } from '../core/plugin.ts'
import { visitOverlays } from '../overlays/index.ts'
import type { Builtin, Circumstances } from '../plugins/builtin.ts'
import { BUILTINS, enabledBuiltins } from '../plugins/index.ts'
import { withParsedTool } from '../shell/tool.ts'
import type { Store } from '../store/store.ts'
import { now } from '../system/clock.ts'
import type { Home } from '../system/home.ts'
import { observeWith, type Ran, runBuiltin } from './builtins.ts'
import { type Copies, copiesInStore } from './copies.ts'
import { type Jobs, localJobs } from './jobs.ts'
import { UserHooks } from './user-hooks/index.ts'
import { joined, onlyOnce } from './visits.ts'

export interface RunOptions {
  /** The plugins that are switched off. */
  off: readonly string[]
  dryRun?: boolean
  /** Somebody will read each hook's time, which is then measured one by one. */
  isTimed?: boolean
  /** A second copy of this event could be told by its id. */
  isMarked?: boolean
  /** Receives what plugins add to the session's record. */
  happenings?: EntryDetails[]
}

/** Runs every plugin on an event. The server, the one-shot entry and `belay fire` each have one. */
export class Engine {
  readonly home: Home
  readonly store: Store
  readonly jobs: Jobs
  readonly userHooks: UserHooks
  readonly #copies: Copies

  constructor(
    home: Home,
    store: Store,
    jobs = localJobs(home, store),
    copies = copiesInStore(store),
  ) {
    this.home = home
    this.store = store
    this.jobs = jobs
    this.userHooks = new UserHooks(home)
    this.#copies = copies
  }

  async run(
    host: { protocol: Pick<HostProtocol, 'capabilities'> },
    bare: HookEvent,
    options: RunOptions,
  ): Promise<Outcome> {
    const { off, dryRun = false, isTimed = dryRun, isMarked = false } = options
    const { value: config, problems } = loadConfig(this.home, bare.worktree)
    const effects = host.protocol.capabilities[bare.name]?.effects ?? []
    const circumstances = { config, effects, off, dryRun }
    const reports = problems.map((problem) => notice('settings', problem))

    const { happenings = [] } = options
    const gather = (source: string, ran: Ran): void => {
      for (const trouble of ran.warnings) reports.push(notice(source, trouble))
      happenings.push(...ran.happenings)
    }

    const { wrappers } = config.shell
    const users = await this.userHooks.visit(bare, { off, dryRun, isTimed, reports, wrappers })
    const overlays = await visitOverlays({
      home: this.home,
      host,
      event: bare,
      config,
      reports,
      isOff: (identity) => isOff(off, identity),
      sourceOf: (identity) =>
        nameAmong(
          [...BUILTINS.map(({ name }) => name), ...users.steps.map(({ source }) => source)],
          identity,
        ),
    }).catch((error) => void reports.push(notice('overlays', messageOf(error))))
    const all = joined(overlays, users)
    const outsiders = isMarked ? await onlyOnce(all, bare.id, this.#copies) : all
    const event = withParsedTool(bare, wrappers)
    const builtins = enabledBuiltins(config).filter(({ name }) => !isOff(off, name))
    const steps = [
      ...builtins.flatMap((plugin) => this.#stepOf(plugin, event, circumstances, gather) ?? []),
      ...outsiders.steps,
    ]
    let outcome: Outcome | undefined
    try {
      outcome = await dispatch(event.name, steps, {
        applies: applicable(event, effects),
        now,
        eventTimeout: config.overlays.event_timeout,
        foldsCase: process.platform === 'win32',
      })
      await outsiders.observe(outcome)
      outcome.reports.push(...reports)
      await this.#observe(builtins, event, outcome, { ...circumstances, happenings })
      return outcome
    } finally {
      outsiders.leave?.(outcome)
    }
  }

  close(): void {
    this.userHooks.close()
  }

  #stepOf(
    plugin: Builtin,
    event: HookEvent,
    circumstances: Circumstances,
    gather: (source: string, ran: Ran) => void,
  ): Step | undefined {
    const hook = hookOf(plugin, event.name)
    if (!hook || !matches(hook.match, event)) return undefined
    const { name: source } = plugin
    // Tool events stay on this thread: they are the many, and must not queue behind a search.
    const start = (): Promise<Ran> =>
      'tool' in event
        ? runBuiltin(source, event, { ...circumstances, home: this.home, store: this.store })
        : this.jobs.runBuiltin(source, event, circumstances)
    const run = async (): Promise<unknown> => {
      const ran = await start()
      gather(source, ran)
      return ran.answer
    }
    return { source, may: EFFECTS[event.name], timeout: hook.timeout, run }
  }

  async #observe(
    builtins: readonly Builtin[],
    event: HookEvent,
    outcome: Outcome,
    circumstances: Circumstances & { happenings: EntryDetails[] },
  ): Promise<void> {
    const services = { ...circumstances, home: this.home, store: this.store }
    for (const plugin of builtins.filter(({ observe }) => observe)) {
      const { warnings, happenings } = await observeWith(plugin, event, outcome, services).catch(
        (error) => ({ warnings: [messageOf(error)], happenings: [] }),
      )
      circumstances.happenings.push(...happenings)
      outcome.reports.push(...warnings.map((trouble) => notice(plugin.name, trouble)))
    }
  }
}

/** Context always applies, since it waits for an event that can carry it. */
function applicable(event: HookEvent, effects: readonly Effect[]): Conditions['applies'] {
  // Before a launch there is no session yet, which can therefore still be refused.
  if (event.name === 'pre-env') return ['env', 'refuse']
  return ['context', ...effects.filter((effect) => effect !== 'ask' || event.attended)]
}

function nameAmong(taken: readonly string[], overlay: string): string {
  return ['belay', ...taken].includes(overlay) ? `${overlay} (overlay)` : overlay
}
