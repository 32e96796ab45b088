import { join } from 'node:path'
import { isOff } from '../../config/switches.ts'
import { EFFECTS } from '../../core/answers.ts'
import { runInTime, type Step } from '../../core/dispatch.ts'
import { messageOf } from '../../core/errors.ts'
import { type EventName, type HookEvent, matches } from '../../core/events.ts'
import { HookFailure } from '../../core/failure.ts'
import { notice, type Outcome, type Report } from '../../core/outcome.ts'
import { log } from '../../store/log.ts'
import type { Home } from '../../system/home.ts'
import { markRefusals } from '../launcher/cannot-answer.ts'
import { Catalog, type HookFile } from './catalog.ts'
import { Chain } from './chain.ts'
import { answersIn, type Copies, copiesInMemory, replayed } from './copies.ts'
import { Pool } from './pool.ts'
import type { Result } from './protocol.ts'
import { type Described, type Roster, refusersAmong, refuses, rosterOf } from './roster.ts'

const OBSERVE_TIMEOUT_SECONDS = 5

interface VisitOptions {
  off: readonly string[]
  isTrial: boolean
  isTimed: boolean
  wrappers: readonly string[]
  /** The event bears a host's mark, by which a second copy of it is known. */
  isMarked: boolean
  /** Collects what goes wrong beside the answers. */
  reports: Report[]
}

/** The user's hooks, bound to one event. */
export interface Visit {
  steps: Step[]
  observe: (outcome: Outcome) => Promise<void>
  leave: (outcome?: Outcome) => void
}

/** The files in `BELAY_HOME/hooks`, as steps for the dispatcher. */
export class UserHooks {
  readonly #home: Home
  readonly #copies: Copies
  readonly #pool: Pool
  readonly #catalog: Catalog
  readonly #rosters = new WeakMap<HookFile[], Roster>()

  constructor(home: Home, copies: Copies) {
    this.#home = home
    this.#copies = copies
    this.#pool = new Pool(home)
    this.#catalog = new Catalog(home.hooks, join(home.cache, 'hooks.json'), this.#pool)
  }

  async visit(event: HookEvent, options: VisitOptions): Promise<Visit> {
    const { off, reports, isMarked } = options
    const roster = await this.roster()
    reports.push(...roster.problems)
    const active = roster.plugins.filter(({ manifest }) => !isOff(off, manifest.name))
    const visit = this.#firstVisit(active, event, options)
    if (!isMarked || active.length === 0) return visit

    const key = `${event.id} ${roster.version} ${off}`
    const earlier = await this.#copies.join(key)
    if (earlier) {
      const steps = visit.steps.map((step) => replayed(step, earlier))
      return { ...visit, steps, observe: async () => undefined }
    }
    const leave = (outcome?: Outcome): void => {
      visit.leave()
      // Where a built-in ended the chain, the user's hooks have not had their say.
      const isCutShort = outcome?.runs.every(({ source }) => source !== visit.steps[0]?.source)
      const isWhole = outcome && (visit.steps.length === 0 || !isCutShort)
      this.#copies.settle(key, isWhole ? answersIn(outcome, visit.steps) : undefined)
    }
    return { ...visit, leave }
  }

  #firstVisit(active: Described[], event: HookEvent, options: VisitOptions): Visit {
    const { isTrial, isTimed, reports, wrappers } = options
    const hooked = active.filter(({ manifest }) => {
      const hook = manifest.hooks[event.name]
      return hook && matches(hook.match, event)
    })
    // The process runs ahead through an order, so it must hold nothing that comes after a refusal.
    const blocker = hooked.findIndex((file) => file.problem && refuses(file, event.name))
    const runnable = hooked.slice(0, blocker < 0 ? undefined : blocker).filter(isSound)
    const chain = new Chain(this.#pool, runnable, (modules) => ({
      task: 'run',
      modules,
      event,
      isTrial,
      isTimed,
      wrappers,
    }))

    const steps = [...runnable, ...hooked.slice(blocker, blocker + 1)].map((file): Step => {
      const { name: source, hooks } = file.manifest
      const link = isSound(file) ? chain.link(file, this.#noter(source, reports)) : failing(file)
      return { ...hooks[event.name], source, may: EFFECTS[event.name], ...link }
    })
    const observe = async (outcome: Outcome): Promise<void> => {
      chain.end()
      const observers = active.filter((file) => file.manifest.observes && isSound(file))
      if (observers.length > 0) await this.#observe(observers, event, outcome, options)
    }
    return { steps, observe, leave: () => chain.end() }
  }

  /** For each event that a `refuse` hook covers, the name of one such plugin. */
  async refusers(off: readonly string[]): Promise<Map<EventName, string>> {
    const { plugins } = await this.roster()
    return refusersAmong(plugins.filter(({ manifest }) => !isOff(off, manifest.name)))
  }

  async roster(): Promise<Roster> {
    try {
      const files = await this.#catalog.files()
      const known = this.#rosters.get(files)
      if (known) return known
      const roster = rosterOf(files)
      this.#rosters.set(files, roster)
      markRefusals(this.#home, refusersAmong(roster.plugins))
      return roster
    } catch (error) {
      const problem = `${this.#home.hooks} cannot be loaded: ${messageOf(error)}`
      return { plugins: [], problems: [notice('hooks', problem)], version: '' }
    }
  }

  close(): void {
    this.#pool.close()
  }

  async #observe(
    observers: Described[],
    event: HookEvent,
    outcome: Outcome,
    { isTrial, reports, wrappers }: VisitOptions,
  ): Promise<void> {
    const order = { task: 'observe', event, isTrial, outcome, wrappers } as const
    const chain = new Chain(this.#pool, observers, (modules) => ({ ...order, modules }))
    for (const file of observers) {
      const source = file.manifest.name
      const link = chain.link(file, this.#noter(source, reports))
      const step = { source, may: [], timeout: OBSERVE_TIMEOUT_SECONDS, ...link }
      await runInTime(step, () => OBSERVE_TIMEOUT_SECONDS * 1000).catch((error: unknown) => {
        reports.push(notice(source, `its observe failed: ${messageOf(error)}`))
      })
    }
    chain.end()
  }

  #noter(source: string, reports: Report[]): (result: Result) => void {
    return ({ printed, troubles = [] }) => {
      for (const trouble of troubles) reports.push(notice(source, trouble))
      if (!printed) return
      log(this.#home, { kind: 'output', text: `${source}: ${printed}` })
      reports.push(notice(source, `it printed something, which went to ${this.#home.log}`))
    }
  }
}

function isSound(file: HookFile): boolean {
  return file.problem === undefined
}

function failing({ path, problem }: HookFile): Pick<Step, 'run'> {
  return {
    run() {
      throw new HookFailure('not-run', `${path} no longer loads: ${problem}`)
    },
  }
}

/** The user's plugins, for a command that only wants to know of them. */
export async function loadRoster(home: Home): Promise<Roster> {
  const hooks = new UserHooks(home, copiesInMemory())
  try {
    return await hooks.roster()
  } finally {
    hooks.close()
  }
}
