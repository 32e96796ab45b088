// The resident server's entry. Its one argument is BELAY_HOME.
import { rmSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { messageOf } from '../../core/errors.ts'
import { log } from '../../store/log.ts'
import { fileSystemId } from '../../system/file-system.ts'
import { writeAtomically } from '../../system/files.ts'
import { usePrivateUmask } from '../../system/group.ts'
import { type Home, homeAt } from '../../system/home.ts'
import { serverFiles } from './address.ts'
import { claim } from './lock.ts'
import { Server } from './server.ts'

async function main(home: Home): Promise<void> {
  const files = serverFiles(home)
  usePrivateUmask()
  // Most code runs once an event, too seldom for V8 ever to stop interpreting it by itself.
  setFlagsFromString('--always-sparkplug')
  const lock = await claim(home)
  if (lock) {
    // This also keeps the lock from being collected.
    process.on('exit', () => lock.close())
    writeAtomically(files.fileSystem, fileSystemId())
    writeAtomically(files.pid, String(process.pid))
    const server = new Server(home)
    await server.listen()
    process.on('SIGTERM', () => server.leave())
  }
  rmSync(files.starting, { force: true })
}

const home = homeAt(process.argv[2] ?? '')
main(home).catch((error: unknown) => {
  log(home, { kind: 'failure', text: `the server could not start: ${messageOf(error)}` })
  process.exit(1)
})
