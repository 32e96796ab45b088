// What the plugin's script runs once a session: sees that the home has a Belay to hand events to,
// and prints the plugin's role.
import { messageOf } from '../../core/errors.ts'
import { hostById } from '../../hosts/index.ts'
import { currentHome } from '../../system/home.ts'
import { currentMachine } from '../../system/machine.ts'
import { provideBelay } from './copy.ts'
import { findRole, noteRole } from './role.ts'
import { versionIn } from './version.ts'

async function setUp([id = '', native, script = '']: string[]): Promise<string> {
  const [home, machine, host] = [currentHome(), currentMachine(), hostById(id)]
  const version = versionIn(__dirname) ?? ''
  await provideBelay(home, machine, version)
  const role = findRole(home, machine, host)
  // The server starts even where the hooks may not run, and with fewer of the agent's variables.
  if (native !== 'mcp') noteRole(home, host, { version, role, script })
  return role
}

setUp(process.argv.slice(2)).then(console.log, (error: unknown) => {
  console.error(`belay: ${messageOf(error)}`)
  process.exitCode = 1
})
