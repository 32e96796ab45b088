import { probe, serverPid } from '../../runtime/server/address.ts'
import { stopServer } from '../../runtime/server/lock.ts'
import { currentHome } from '../../system/home.ts'
import { command } from '../../terminal/command.ts'
import { print, printJson } from '../../terminal/output.ts'

const status = command('status', 'Say whether the server is running', 'server status --json')
  .option('--json', 'print JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const home = currentHome()
    const state = await probe(home)
    const pid = state === 'absent' ? undefined : serverPid(home)
    if (json) printJson({ running: state !== 'absent', answering: state === 'answers', pid })
    else if (state === 'answers') print(`The server is running, with pid ${pid}.`)
    else if (state === 'silent') print(`The server (pid ${pid}) hangs. The next event replaces it.`)
    else print('The server is not running. The next event starts it.')
  })

const stop = command('stop', 'Stop the server until the next event', 'server stop').action(
  async () => {
    const wasRunning = await stopServer(currentHome())
    print(wasRunning ? 'The server has stopped.' : 'The server was not running.')
  },
)

export const server = command('server', 'Look at or stop the resident server', 'server status')
  .addCommand(status)
  .addCommand(stop)
