import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { HookEvent } from '../../core/events.ts'
import { notice, type Report } from '../../core/outcome.ts'
import type { Home } from '../../system/home.ts'
import { type Allowance, loadAllowances } from '../../trust/allowances.ts'
import { projectAllowanceKey, projectHooksOf } from '../../trust/project.ts'
import { checkedSnapshot } from '../../trust/snapshots.ts'
import { holdsExactly } from '../../trust/tree.ts'
import { Catalog, type HookFile } from './catalog.ts'
import type { Pool } from './pool.ts'

const MOST_CATALOGS = 50
const REVIEW = 'To review and allow them, run `belay allow` in your own terminal.'

/** Repositories' hooks. They run from the snapshot that was last allowed, whatever is checked out. */
export class ProjectHooks {
  readonly #home: Home
  readonly #pool: Pool
  readonly #catalogs = new Map<string, Catalog>()

  constructor(home: Home, pool: Pool) {
    this.#home = home
    this.#pool = pool
  }

  files(event: HookEvent, reports: Report[]): Promise<HookFile[]> | undefined {
    const say = (detail: string): undefined => void reports.push(notice('project hooks', detail))
    const allowance = loadAllowances(this.#home).get(projectAllowanceKey(this.#home, event))
    if (!allowance && event.name !== 'session-start') return undefined
    const folder = projectHooksOf(this.#home, event)
    if (!folder) return undefined
    if (!allowance) {
      return existsSync(folder)
        ? say(`those in ${folder} are off (hook-not-allowed). ${REVIEW}`)
        : undefined
    }
    if (!holdsExactly(folder, allowance.hashes)) {
      say(
        `those in ${folder} have changed, and the ones you last allowed keep running. ${REVIEW} \`belay revoke\` stops them.`,
      )
    }
    const snapshot = checkedSnapshot(this.#home, allowance, folder)
    if (!snapshot)
      return say(`the copy that you allowed has been altered, so they are off. ${REVIEW}`)
    return this.#catalogOf(snapshot, allowance).files()
  }

  #catalogOf(snapshot: string, { hashes }: Allowance): Catalog {
    const cacheFile = join(this.#home.cache, `hooks-${basename(snapshot)}.json`)
    const catalog =
      this.#catalogs.get(snapshot) ?? new Catalog(snapshot, cacheFile, this.#pool, hashes)
    if (this.#catalogs.size >= MOST_CATALOGS) this.#catalogs.clear()
    this.#catalogs.set(snapshot, catalog)
    return catalog
  }
}
