import { execFile } from 'node:child_process'
import type { HookEvent } from '../core/events.ts'
import type { Environment, Host, Reply } from '../core/host.ts'
import { entryFor } from '../launcher/install.ts'
import type { Home } from '../system/home.ts'

/** Runs the registered command as the host would, with a payload in the host's own shape. */
export function rehearse(
  home: Home,
  host: Host,
  event: HookEvent,
  env: Environment,
): Promise<Reply> {
  const [native = ''] = host.protocol.capabilities[event.name]?.native ?? []
  const entry = entryFor(home, host.id)
  const [shell, ...args]: [string, ...string[]] =
    process.platform === 'win32'
      ? ['powershell', '-NoProfile', '-Command', entry.powershell(native)]
      : ['/bin/sh', '-c', entry.command(native)]
  const options = { env, timeout: entry.timeoutSeconds * 1000 }
  return new Promise((resolve) => {
    const child = execFile(shell, args, options, (_, stdout, stderr) => {
      resolve({ stdout, stderr, exitCode: child.exitCode ?? 1 })
    })
    // An entry whose launcher is gone does not read its input.
    child.stdin
      ?.on('error', () => undefined)
      .end(JSON.stringify(host.protocol.samplePayload(event)))
  })
}
