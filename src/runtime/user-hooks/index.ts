import { join } from 'node:path'
import { isOff } from '../../config/switches.ts'
import { EFFECTS } from '../../core/answers.ts'
import { runInTime, type Step, type Visit } from '../../core/dispatch.ts'
import { messageOf } from '../../core/errors.ts'
import { type EventName, type HookEvent, matches } from '../../core/events.ts'
import { HookFailure } from '../../core/failure.ts'
import { notice, type Outcome, type Report } from '../../core/outcome.ts'
import { markRefusals } from '../../launcher/cannot-answer.ts'
import { overlayGuards } from '../../overlays/index.ts'
import { log } from '../../store/log.ts'
import type { Home } from '../../system/home.ts'
import { Catalog, type HookFile } from './catalog.ts'
import { Chain } from './chain.ts'
import { Pool } from './pool.ts'
import { ProjectHooks } from './project.ts'
import type { Result } from './protocol.ts'
import { type Described, type Roster, refusersAmong, refuses, rosterOf } from './roster.ts'

const OBSERVE_TIMEOUT_SECONDS = 5

interface VisitOptions {
  off: readonly string[]
  dryRun: boolean
  isTimed: boolean
  wrappers: readonly string[]
  /** Collects what goes wrong beside the answers. */
  reports: Report[]
}

/** The files in `BELAY_HOME/hooks`, then a repository's allowed ones, as steps for the dispatcher. */
export class UserHooks {
  readonly #home: Home
  readonly #projects: ProjectHooks
  readonly #pool: Pool
  readonly #catalog: Catalog
  readonly #rosters = new WeakMap<HookFile[], Roster>()

  constructor(home: Home) {
    this.#home = home
    this.#pool = new Pool(home)
    this.#catalog = new Catalog(home.hooks, join(home.cache, 'hooks.json'), this.#pool)
    this.#projects = new ProjectHooks(home, this.#pool)
  }

  async visit(event: HookEvent, options: VisitOptions): Promise<Visit> {
    const { off, dryRun, isTimed, reports, wrappers } = options
    const rosters = [await this.roster()]
    try {
      const ofProject = this.#projects.files(event, reports)
      if (ofProject) rosters.push(this.#rosterOf(await ofProject, 'project:'))
    } catch (error) {
      reports.push(notice('project hooks', messageOf(error)))
    }
    reports.push(...rosters.flatMap(({ problems }) => problems))
    const active = rosters
      .flatMap(({ plugins }) => plugins)
      .filter(({ manifest }) => !isOff(off, manifest.name))
    const version = active.length > 0 ? `${rosters.map((roster) => roster.version)} ${off}` : ''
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
      dryRun,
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
    return { steps, version, observe, leave: () => chain.end() }
  }

  /** For each event that a `refuse` hook covers, the name of one such plugin. */
  async refusers(off: readonly string[]): Promise<Map<EventName, string>> {
    const { plugins } = await this.roster()
    const isOn = (name: string): boolean => !isOff(off, name)
    const guards = overlayGuards(this.#home).filter(([, name]) => isOn(name))
    return new Map([
      ...guards,
      ...refusersAmong(plugins.filter(({ manifest }) => isOn(manifest.name))),
    ])
  }

  /** The user's own plugins. */
  async roster(): Promise<Roster> {
    try {
      const files = await this.#catalog.files()
      if (this.#rosters.has(files)) return this.#rosterOf(files)
      const roster = this.#rosterOf(files)
      markRefusals(
        this.#home,
        new Map([...overlayGuards(this.#home), ...refusersAmong(roster.plugins)]),
      )
      return roster
    } catch (error) {
      const problem = `${this.#home.hooks} cannot be loaded: ${messageOf(error)}`
      return { plugins: [], problems: [notice('hooks', problem)], version: '' }
    }
  }

  close(): void {
    this.#pool.close()
  }

  #rosterOf(files: HookFile[], prefix?: string): Roster {
    const roster = this.#rosters.get(files) ?? rosterOf(files, prefix)
    this.#rosters.set(files, roster)
    return roster
  }

  async #observe(
    observers: Described[],
    event: HookEvent,
    outcome: Outcome,
    { dryRun, reports, wrappers }: VisitOptions,
  ): Promise<void> {
    const order = { task: 'observe', event, dryRun, outcome, wrappers } as const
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
    return ({ printed, warnings = [] }) => {
      for (const trouble of warnings) reports.push(notice(source, trouble))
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
  const hooks = new UserHooks(home)
  try {
    return await hooks.roster()
  } finally {
    hooks.close()
  }
}

/** Tells the launcher which events to refuse if Belay cannot run, which loading the hooks does. */
export async function refreshRefusals(home: Home): Promise<void> {
  await loadRoster(home)
}
