// Whether the plugin's hooks answer a host's events, or leave them to the entries of `belay init`.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Host, type Machine, MCP_SERVER } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { entriesIn, readText, writeAtomically } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { checkTrust, wiringState } from '../../wiring/index.ts'
import { entryFor } from '../install.ts'

type Role = 'active' | 'standby'

export function findRole(home: Home, machine: Machine, host: Host): Role {
  try {
    const hooks = host.install.wires(machine, entryFor(home, host.id)).filter(isForHooks)
    const willRun = wiringState(hooks) !== 'absent' && checkTrust(host, hooks, machine) !== false
    return willRun ? 'standby' : 'active'
  } catch {
    // The host cannot read those settings either.
    return 'active'
  }
}

function isForHooks(wire: Wire): boolean {
  return wire.kind === 'file' || wire.path.at(-1) !== MCP_SERVER
}

/** For the script to read at each event. It holds only for the script that asked. */
export function noteRole(
  home: Home,
  host: Host,
  { version, role, script }: { version: string; role: Role; script: string },
): void {
  writeAtomically(join(home.pluginNotes, version, host.id), `${role} ${script}\n`)
}

/** Whether a hook has run from a folder of the plugin that the host still has. */
export function hasPluginRun(home: Home, host: Host): boolean {
  return entriesIn(home.pluginNotes).some(({ name }) => {
    const script = readText(join(home.pluginNotes, name, host.id))?.replace(/^\w+ |\n$/g, '')
    return script !== undefined && existsSync(script)
  })
}
