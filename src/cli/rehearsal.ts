import { spawnSync } from 'node:child_process'
import type { HookEvent } from '../core/events.ts'
import type { Environment, Host, Reply } from '../core/host.ts'
import { entryFor } from '../runtime/launcher/install.ts'
import type { Home } from '../system/home.ts'

/** Runs the registered command as the host would, with a payload in the host's own shape. */
export function rehearse(home: Home, host: Host, event: HookEvent, env: Environment): Reply {
  const [native = ''] = host.capabilities[event.name]?.native ?? []
  const entry = entryFor(home, host.id)
  const { stdout, stderr, status } = spawnSync(entry.command(native), {
    shell: true,
    input: JSON.stringify(host.rehearse(event)),
    encoding: 'utf8',
    env,
    timeout: entry.timeoutSeconds * 1000,
  })
  return { stdout, stderr, exitCode: status ?? 1 }
}

/** The words in a reply, whatever the host's dialect: they are its longest string. */
export function wordsIn({ stdout }: Reply): string | undefined {
  let longest: string | undefined
  JSON.parse(stdout || '{}', (_, value: unknown) => {
    if (typeof value === 'string' && value.length > (longest?.length ?? 0)) longest = value
    return value
  })
  return longest
}
