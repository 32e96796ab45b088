import { cpSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { name as PACKAGE } from '../../package.json'
import { entriesIn } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { builtFile, commandFile } from '../system/package.ts'
import { isWithin } from '../system/paths.ts'

/** Where `npx`, and `dlx` of pnpm or Yarn, put a package that they fetch for one run. */
const RUNNER_CACHE = /[\\/](_npx|dlx|dlx-\d+)[\\/]/

export const COPY_FOLDER = 'node_modules'

export function isInRunnerCache(): boolean {
  return RUNNER_CACHE.test(commandFile())
}

/**
 * The command file for the launcher to start. A cache may be cleared at any time, so a Belay that
 * runs from one is first copied into the home.
 */
export function makeLastingEntry(home: Home): string {
  const modules = join(home.bin, COPY_FOLDER)
  if (!isInRunnerCache()) {
    const runsFromCopy = existsSync(modules) && isWithin(builtFile('.'), realpathSync(modules))
    if (!runsFromCopy) rmSync(modules, { recursive: true, force: true })
    return commandFile()
  }
  const draft = `${modules}.tmp`
  rmSync(draft, { recursive: true, force: true })
  copyPackage(PACKAGE, builtFile('..'), draft)
  rmSync(modules, { recursive: true, force: true })
  renameSync(draft, modules)
  return join(modules, PACKAGE, 'dist', 'belay.cjs')
}

/** Leaves the copy, which may be the Belay that is running. */
export function removeLauncher(home: Home): void {
  for (const { name } of entriesIn(home.bin)) {
    if (name !== COPY_FOLDER) rmSync(join(home.bin, name), { recursive: true, force: true })
  }
}

/** Copies it and its dependencies side by side. Those for other platforms were never installed. */
function copyPackage(name: string, folder: string, modules: string): void {
  const target = join(modules, name)
  if (existsSync(target)) return
  const filter = (path: string): boolean => path !== join(folder, 'node_modules')
  cpSync(folder, target, { recursive: true, dereference: true, filter })

  const manifest = join(folder, 'package.json')
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, 'utf8'))
  for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const places = createRequire(manifest).resolve.paths(dependency) ?? []
    const found = places.map((place) => join(place, dependency)).find(existsSync)
    if (found) copyPackage(dependency, realpathSync(found), modules)
  }
}
