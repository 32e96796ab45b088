// A plugin's folder moves or goes at each update, and each agent has its own. So all of them run
// one copy in the home, and share its server.
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadInstallation, saveInstallation } from '../../config/installation.ts'
import type { Machine } from '../../core/host.ts'
import { stopServer } from '../../runtime/server/lock.ts'
import { hasSqlite } from '../../store/sqlite.ts'
import { entriesIn, makePrivateDirectory } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { trustedPath } from '../../system/machine.ts'
import { builtFile } from '../../system/package.ts'
import { installLauncher, launcherStarts } from '../install.ts'
import { COPY_FOLDER } from '../lasting-copy.ts'
import { compareReleases, versionIn } from './version.ts'

const PREFIX = 'belay-plugin-'

/** Has the launcher start this plugin's Belay, unless it starts one that should stay. */
export async function provideBelay(home: Home, machine: Machine, version: string): Promise<void> {
  const { entry } = loadInstallation(home) ?? {}
  // The first release recorded no entry.
  const isSetUp = entry
    ? existsSync(entry) && launcherStarts(home, entry)
    : existsSync(home.launcher)
  if (!isSetUp || isUpdate(home, version, entry)) {
    if (hasSqlite()) await install(home, machine, version)
    else if (isSetUp) return
    else throw new Error(`Node ${process.versions.node} has no node:sqlite that Belay can use`)
  }
  makePrivateDirectory(join(home.pluginNotes, version))
}

/** Only a plugin's copy is replaced. Of two builds of one release, the one that came last stays. */
function isUpdate(home: Home, version: string, entry: string | undefined): boolean {
  const current = entry && versionIn(dirname(entry))
  if (!current || current === version) return false
  const order = compareReleases(version, current)
  return order === 0 ? !existsSync(join(home.pluginNotes, version)) : order > 0
}

async function install(home: Home, machine: Machine, version: string): Promise<void> {
  const before = loadInstallation(home)
  const copy = join(home.bin, COPY_FOLDER, PREFIX + version)
  for (const folder of [dirname(copy), home.hooks, home.cache]) makePrivateDirectory(folder)
  copyTo(copy)
  const entry = join(copy, 'belay.cjs')
  saveInstallation(home, { path: trustedPath(machine), wires: {}, ...before, entry })
  installLauncher(home, entry)
  if (before && before.entry !== entry) await stopServer(home)
  // Open sessions still run MCP servers from the last copy.
  removeCopies(dirname(copy), [copy, dirname(before?.entry ?? entry)])
}

function copyTo(copy: string): void {
  if (existsSync(copy)) return
  const draft = join(dirname(copy), `${process.pid}.tmp`)
  try {
    cpSync(builtFile('.'), draft, { recursive: true })
    renameSync(draft, copy)
  } catch (error) {
    // The first hook and the MCP server start together, and either may finish first.
    if (!existsSync(copy)) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

function removeCopies(folder: string, kept: string[]): void {
  for (const { name } of entriesIn(folder)) {
    const path = join(folder, name)
    if (name.startsWith(PREFIX) && !kept.includes(path)) {
      rmSync(path, { recursive: true, force: true })
    }
  }
}
