import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Entry } from '../../core/host.ts'
import { LONGEST_TIMEOUT_SECONDS } from '../../core/manifest.ts'
import { writeAtomically } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import { quote } from '../../system/quote.ts'
import { VARIABLES } from '../request.ts'
import fallBackScript from './fall-back.pl'
import launchScript from './launch.sh'
import relayScript from './relay.pl'

const PERLS = ['/usr/bin/perl', '/usr/local/bin/perl', '/run/current-system/sw/bin/perl'] as const

/**
 * The entry names nothing but the launcher, so an upgrade leaves it, and the trust tied to it, as
 * it was. It sources the launcher because a second shell would cost as much as Belay's own work.
 */
export function entryFor(home: Home, host: string): Entry {
  const launcher = quote(home.launcher)
  return {
    command: (native) => `[ -r ${launcher} ] || exit 0; set -- ${host} ${native}; . ${launcher}`,
    timeoutSeconds: LONGEST_TIMEOUT_SECONDS + 30,
  }
}

export function installLauncher(home: Home): void {
  const values: Record<string, string> = {
    HOME: quote(home.root),
    NODE: quote(process.execPath),
    ENTRY: quote(builtFile('belay.cjs')),
    PERL: PERLS.find((path) => existsSync(path)) ?? PERLS[0],
    // AF_UNIX as it starts a socket's address: two bytes on Linux, one after a length on BSDs.
    ADDRESS_FAMILY: process.platform === 'linux' ? '\\1\\0' : '\\0\\1',
    VARIABLES: VARIABLES.join(' '),
  }
  const fill = (script: string): string =>
    script.replace(/@([A-Z_]+)@/g, (whole, name: string) => values[name] ?? whole)
  writeAtomically(join(home.bin, 'fall-back.pl'), fallBackScript)
  writeAtomically(join(home.bin, 'relay.pl'), fill(relayScript))
  writeAtomically(home.launcher, fill(launchScript))
}
