import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import QuickLRU from 'quick-lru'
import { messageOf } from '../../core/errors.ts'
import { notice } from '../../core/outcome.ts'
import type { Home } from '../../system/home.ts'
import type { Place } from '../../system/project.ts'
import { type Allowance, loadAllowances } from '../../trust/allowances.ts'
import { projectAllowanceKey, projectHooksOf } from '../../trust/project.ts'
import { checkedSnapshot } from '../../trust/snapshots.ts'
import { holdsExactly } from '../../trust/tree.ts'
import type { Pool } from '../hook-process/pool.ts'
import { Catalog } from './catalog.ts'
import { type FilePlugins, type HookFolder, namePlugins, PROJECT_PREFIX } from './plugins.ts'
import { findStrays } from './strays.ts'

const MOST_CATALOGS = 50
const REVIEW = 'To review and allow them, run `belay allow` in your own terminal.'

/** Repositories' hooks. They run from the snapshot that was last allowed, whatever is checked out. */
export class ProjectHooks {
  readonly #home: Home
  readonly #pool: Pool
  readonly #catalogs = new QuickLRU<string, Catalog>({ maxSize: MOST_CATALOGS })

  constructor(home: Home, pool: Pool) {
    this.#home = home
    this.#pool = pool
  }

  /** With `announces`, hooks that were never allowed are reported. */
  at(place: Place, { announces = false } = {}): HookFolder {
    return {
      load: () => this.#load(place, announces).catch((error) => none(messageOf(error))),
      mayObserve: () => this.#allowanceAt(place) !== undefined,
    }
  }

  #allowanceAt(place: Place): Allowance | undefined {
    return loadAllowances(this.#home).get(projectAllowanceKey(this.#home, place))
  }

  async #load(place: Place, announces: boolean): Promise<FilePlugins> {
    const allowance = this.#allowanceAt(place)
    const folder = (allowance || announces) && projectHooksOf(this.#home, place)
    if (!folder) return none()
    if (!allowance) {
      const off = `those in ${folder} are off (hook-not-allowed). ${REVIEW}`
      return existsSync(folder) ? none(off) : none()
    }
    const snapshot = checkedSnapshot(this.#home, allowance, folder)
    if (!snapshot) {
      return none(`the copy that you allowed has been altered, so they are off. ${REVIEW}`)
    }
    const files = await this.#catalogOf(snapshot, allowance).files()
    const loaded = namePlugins(files, PROJECT_PREFIX)
    if (announces) loaded.problems.push(...findStrays('project hooks', snapshot, files))
    if (!holdsExactly(folder, allowance.hashes)) {
      const changed = `those in ${folder} have changed, and the ones you last allowed keep running.`
      const problem = `${changed} ${REVIEW} \`belay revoke\` stops them.`
      loaded.problems.unshift(notice('project hooks', problem))
    }
    return loaded
  }

  #catalogOf(snapshot: string, { hashes }: Allowance): Catalog {
    const catalog =
      this.#catalogs.get(snapshot) ??
      new Catalog({
        home: this.#home,
        folder: snapshot,
        cacheName: `hooks-${basename(snapshot)}.json`,
        allowed: hashes,
        onChange: () => this.#pool.renew(),
      })
    this.#catalogs.set(snapshot, catalog)
    return catalog
  }
}

function none(problem?: string): FilePlugins {
  return { plugins: [], problems: problem ? [notice('project hooks', problem)] : [] }
}
