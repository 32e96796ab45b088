import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { projectIdOf } from '../../projects/index.ts'
import { Store } from '../../store/store.ts'
import { currentHome } from '../../system/home.ts'
import { currentPlace } from '../../terminal/command.ts'
import { paint, pretty, print, warn } from '../../terminal/output.ts'
import { servePage } from '../../ui/server.ts'

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

export async function serve({ port, open }: { port: number; open: boolean }): Promise<void> {
  const home = currentHome()
  const projectId = await projectIdOf(home, currentPlace())
  const context = { home, store: new Store(home.root), projectId, shortenPath: pretty }
  const link = await servePage(context, port)
  print(link, paint('dim', 'The link works once. Press Ctrl+C to stop.'))
  if (open && process.stdout.isTTY) openInBrowser(link)
}

function openInBrowser(link: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? []
  // Not from the project's folder, where Windows would look for the program first.
  spawn(program, [...args, link], { cwd: homedir(), stdio: 'ignore', detached: true })
    .on('error', () => warn('No browser could be started. Open the link yourself.'))
    .unref()
}
