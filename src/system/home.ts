import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { LAUNCHER_MARK } from '../core/wiring.ts'

/** Where everything is under `BELAY_HOME`. */
export interface Home {
  root: string
  config: string
  switches: string
  /** Which folder belongs to which project. */
  projects: string
  installation: string
  hooks: string
  allowances: string
  snapshots: string
  overlays: string
  /** The state of each plugin that `belay plugin build` made. */
  builtPlugins: string
  /** Each shared project's database URL. The file exists only while there is one. */
  syncUrls: string
  syncLock: string
  log: string
  backups: string
  cache: string
  bin: string
  launcher: string
  /** Runs the Belay that the launcher starts. */
  command: string
  /** What Belay's own plugin notes, by its version and the host. */
  pluginNotes: string
  run: string
}

export function homeAt(root: string): Home {
  return {
    root,
    config: join(root, 'config.toml'),
    switches: join(root, 'switches.json'),
    projects: join(root, 'projects.jsonl'),
    installation: join(root, 'installation.json'),
    hooks: join(root, 'hooks'),
    allowances: join(root, 'allowed.json'),
    snapshots: join(root, 'snapshots'),
    overlays: join(root, 'overlays'),
    builtPlugins: join(root, 'plugins'),
    syncUrls: join(root, 'sync.json'),
    syncLock: join(root, 'sync.lock'),
    log: join(root, 'belay.log'),
    backups: join(root, 'backups'),
    cache: join(root, 'cache'),
    bin: join(root, 'bin'),
    launcher: join(root, 'bin', `${LAUNCHER_MARK}.sh`),
    command: join(root, 'bin', 'belay'),
    pluginNotes: join(root, 'bin', 'plugins'),
    run: join(root, 'run'),
  }
}

export function currentHome(): Home {
  return homeAt(resolve(process.env.BELAY_HOME || join(homedir(), '.belay')))
}
