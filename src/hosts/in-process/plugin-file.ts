import { readFileSync } from 'node:fs'
import { type Capabilities, type HookCommand, type Machine, nativeNames } from '../../core/host.ts'
import { builtFile } from '../../system/package.ts'
import type { ClientConfig } from './contract.ts'

const SH = { program: '/bin/sh', flags: ['-c'] }
const POWERSHELL = {
  program: 'powershell.exe',
  flags: ['-NoProfile', '-NonInteractive', '-Command'],
}

/** The text of the plugin's file: the client's configuration, then the client from `bundle`. */
export function pluginSource(
  bundle: string,
  capabilities: Capabilities,
  { platform }: Machine,
  hook: HookCommand,
  servers?: ClientConfig['servers'],
): string {
  const [shell, command] = platform === 'win32' ? [POWERSHELL, hook.powershell] : [SH, hook.command]
  const commands = Object.fromEntries(
    nativeNames(capabilities).map((native) => [native, command(native)]),
  )
  const config: ClientConfig = { shell, commands, timeoutSeconds: hook.timeoutSeconds, servers }
  return [
    '// Written by `belay init`, and removed by `belay uninstall`.',
    `const BELAY_WIRING = ${JSON.stringify(config, null, 2)};`,
    readFileSync(builtFile(bundle), 'utf8'),
  ].join('\n')
}
