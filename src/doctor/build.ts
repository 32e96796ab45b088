import { dirname, join } from 'node:path'
import { loadInstallation } from '../config/installation.ts'
import type { Problem } from '../core/health.ts'
import { launcherStarts } from '../launcher/install.ts'
import { readText } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { builtFile } from '../system/package.ts'

/** Compares code and not version numbers, which two installs from git may share. */
export function examineBuild(home: Home): Problem[] {
  if (launcherStarts(home, builtFile('belay.cjs'))) return []
  const entry = loadInstallation(home)?.entry
  const code = entry && readText(join(dirname(entry), 'main.cjs'))
  if (code === readText(builtFile('main.cjs'))) return []
  const problem =
    entry && code === undefined
      ? `The hooks start ${entry}, which is gone.`
      : 'The hooks start another version of Belay than this one.'
  return [{ problem, remedy: 'Run `belay init` with the version that you want.' }]
}
