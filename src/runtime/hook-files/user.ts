import { messageOf } from '../../core/errors.ts'
import { notice } from '../../core/outcome.ts'
import type { Home } from '../../system/home.ts'
import type { Pool } from '../hook-process/pool.ts'
import { Catalog, type HookFile } from './catalog.ts'
import { type FilePlugins, type HookFolder, namePlugins } from './plugins.ts'
import { findStrays } from './strays.ts'

/** The files in `BELAY_HOME/hooks`. */
export class UserHooks implements HookFolder {
  readonly #home: Home
  readonly #catalog: Catalog
  readonly #onLoad: (plugins: FilePlugins) => void
  #loaded?: { files: HookFile[]; plugins: FilePlugins }

  /** `onLoad` is told of the plugins at first, and after each change. */
  constructor(home: Home, pool: Pool, onLoad: (plugins: FilePlugins) => void) {
    const onChange = (): void => pool.renew()
    this.#home = home
    this.#catalog = new Catalog({ home, folder: home.hooks, cacheName: 'hooks.json', onChange })
    this.#onLoad = onLoad
  }

  async load(): Promise<FilePlugins> {
    try {
      const files = await this.#catalog.files()
      if (this.#loaded?.files !== files) {
        this.#loaded = { files, plugins: namePlugins(files) }
        this.#loaded.plugins.problems.push(...findStrays('hooks', this.#home.hooks, files))
        this.#onLoad(this.#loaded.plugins)
      }
      return this.#loaded.plugins
    } catch (error) {
      const problem = `${this.#home.hooks} cannot be loaded: ${messageOf(error)}`
      return { plugins: [], problems: [notice('hooks', problem)] }
    }
  }

  mayObserve(): boolean {
    return this.#catalog.mayObserve()
  }
}
