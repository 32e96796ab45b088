import { homedir } from 'node:os'
import { dirname } from 'node:path'
import type { Wire } from '../core/wiring.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'

/** What `belay init` found and did. */
export interface Installation {
  /** The PATH of the user's terminal, less the folders that a project controls. */
  path: string
  /** The command file that the launcher starts. The first release did not record it. */
  entry?: string
  /** By host id, so that uninstalling finds them whatever the environment is by then. */
  wires: Record<string, Wire[]>
  /** Whether hosts are to call Belay's own tools without asking. Absent until that is settled. */
  approvesTools?: boolean
}

export function loadInstallation(home: Home): Installation | undefined {
  try {
    return JSON.parse(readText(home.installation) ?? '')
  } catch {
    // Without it Belay still answers, and `belay init` writes it anew.
    return undefined
  }
}

export function saveInstallation(home: Home, installation: Installation): void {
  writeAtomically(home.installation, `${JSON.stringify(installation, null, 2)}\n`)
}

/** The environment of all that Belay starts. Nothing in it depends on which agent came first. */
export function baseEnvironment(home: Home): Record<string, string> {
  const fallbackPath = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`
  const { SYSTEMROOT } = process.env
  return {
    PATH: loadInstallation(home)?.path || fallbackPath,
    HOME: homedir(),
    BELAY_HOME: home.root,
    ...(SYSTEMROOT && { SYSTEMROOT, USERPROFILE: homedir() }),
  }
}
