import { execFileSync, spawnSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { inject } from 'vitest'
import { CHECKOUT, npm } from '../npm.ts'

const COMMIT = '9c97ee4'

/** The release's source and build, with the dependencies that it needs to run. */
export const RELEASE = join(CHECKOUT, '.cache', `release-${COMMIT}`)

/** False in a shallow clone or a source archive. */
export const hasRelease =
  spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], { cwd: CHECKOUT }).status === 0

/** Builds it once, from its own lock file, so that today's dependencies make no difference. */
export async function buildRelease(): Promise<void> {
  if (existsSync(RELEASE)) return
  mkdirSync(dirname(RELEASE), { recursive: true })
  const draft = mkdtempSync(`${RELEASE}-`)
  try {
    execFileSync('git', ['archive', '--output', join(draft, 'source.tar'), COMMIT], {
      cwd: CHECKOUT,
    })
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: draft })
    await npm(draft, 'ci', '--include=dev', '--ignore-scripts')
    await npm(draft, 'run', 'build')
    await npm(draft, 'prune', '--omit=dev', '--ignore-scripts')
    renameSync(draft, RELEASE)
  } catch (error) {
    // Another test file may have finished the same build first.
    if (!existsSync(RELEASE)) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** An installed package, whose files are replaced in place as `npm install --global` does. */
export class Installation {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'belay-package-')))
  readonly dist = join(this.#folder, 'dist')

  installRelease(): void {
    this.#install(RELEASE, join(RELEASE, 'dist'))
  }

  upgrade(): void {
    this.#install(CHECKOUT, inject('dist'))
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true })
  }

  #install(source: string, dist: string): void {
    this.remove()
    cpSync(dist, this.dist, { recursive: true })
    cpSync(join(source, 'package.json'), join(this.#folder, 'package.json'))
    symlinkSync(join(source, 'node_modules'), join(this.#folder, 'node_modules'))
  }
}
