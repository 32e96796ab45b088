import { existsSync, rmSync } from 'node:fs'
import { loadInstallation } from '../../config/installation.ts'
import { messageOf, UserError } from '../../core/errors.ts'
import type { Host } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { HOSTS } from '../../hosts/index.ts'
import { hasOwnPlugin, OWN_PLUGIN, PACKAGED } from '../../hosts/packaged.ts'
import { entryFor } from '../../launcher/install.ts'
import { removeLauncher } from '../../launcher/lasting-copy.ts'
import { BUILTIN_TOOLS } from '../../plugins/index.ts'
import { stopServer } from '../../runtime/server/lock.ts'
import { currentHome, type Home } from '../../system/home.ts'
import { currentMachine } from '../../system/machine.ts'
import { command } from '../../terminal/command.ts'
import { pretty, print, warn } from '../../terminal/output.ts'
import { applyChanges, planUnwiring } from '../../wiring/index.ts'

export const uninstall = command(
  'uninstall',
  "Take Belay out of every agent's settings, keeping your memories and hooks",
  'uninstall',
)
  .option('-y, --yes', 'accepted for scripts; nothing is asked')
  .action(run)

async function run(): Promise<void> {
  const home = currentHome()
  const installation = loadInstallation(home)
  const hadPlugin = existsSync(home.pluginNotes)
  // First, so that Belay blocks nothing even if a settings file cannot be restored below.
  removeLauncher(home)
  await stopServer(home)

  let isComplete = true
  let wasWired = false
  for (const host of HOSTS) {
    const wires = installation ? (installation.wires[host.id] ?? []) : usualWires(host, home)
    try {
      const changes = planUnwiring(wires, home.backups, host.install.recordsOf?.(wires))
      applyChanges(changes)
      for (const { action, file } of changes.filter(({ action }) => action !== 'keep')) {
        print(`${action === 'remove' ? 'Removed' : 'Took Belay out of'} ${pretty(file)}`)
        wasWired = true
      }
    } catch (error) {
      warn(`${host.title}: ${messageOf(error)}`)
      isComplete = false
    }
  }
  for (const folder of [home.run, home.cache]) rmSync(folder, { recursive: true, force: true })
  if (!isComplete) {
    throw new UserError('Belay is off, but some entries remain. Mend the above and run this again.')
  }
  for (const path of [home.installation, home.bin]) rmSync(path, { recursive: true, force: true })
  const withPlugin = PACKAGED.filter(({ host }) => hasOwnPlugin(host, currentMachine()))
  for (const { host, packaging } of withPlugin) {
    const commands = packaging.commands(OWN_PLUGIN).remove.map((line) => `  ${line}`)
    print(
      `${host.title} still has Belay's plugin, which sets Belay up again. To remove it:`,
      ...commands,
    )
  }
  if (withPlugin.length === 0) {
    print(
      wasWired || hadPlugin
        ? 'Belay is uninstalled. Restart any agent that is running.'
        : 'No agent was wired to Belay.',
    )
  }
  if (existsSync(home.root)) {
    print(
      `Your memories, hooks, settings, audit trail and undo's copies of your files remain in ${pretty(home.root)}.`,
      'Delete that folder to remove them.',
    )
  }
}

/** For when the record of what was wired is gone. */
function usualWires({ id, install }: Host, home: Home): Wire[] {
  const machine = currentMachine()
  const approvals = install.approvals?.(machine, BUILTIN_TOOLS) ?? []
  return [...install.wires(machine, entryFor(home, id)), ...approvals]
}
