import { execFile } from 'node:child_process'
import type { HookEvent } from '../core/events.ts'
import type { Environment, Host, Reply } from '../core/host.ts'
import { entryFor } from '../launcher/install.ts'
import type { Home } from '../system/home.ts'

/** Runs the registered command as the host would, with a payload in the host's own shape. */
export function runHookCommand(
  home: Home,
  host: Host,
  event: HookEvent,
  env: Environment,
): Promise<Reply> {
  const [native = ''] = host.protocol.capabilities[event.name]?.native ?? []
  const hook = entryFor(home, host.id)
  const [shell, ...args]: [string, ...string[]] =
    process.platform === 'win32'
      ? ['powershell', '-NoProfile', '-Command', hook.powershell(native)]
      : ['/bin/sh', '-c', hook.command(native)]
  const options = { env, timeout: hook.timeoutSeconds * 1000 }
  const payload = JSON.stringify(host.protocol.samplePayload(event))
  return new Promise((resolve) => {
    const child = execFile(shell, args, options, (_, stdout, stderr) => {
      resolve({ stdout, stderr, exitCode: child.exitCode ?? 1 })
    })
    // If the launcher is missing, the command exits without reading its input.
    child.stdin?.on('error', () => undefined).end(payload)
  })
}
