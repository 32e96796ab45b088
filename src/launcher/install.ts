import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { HookCommand } from '../core/host.ts'
import { LONGEST_TIMEOUT_SECONDS } from '../core/manifest.ts'
import { LAUNCHER_MARK } from '../core/wiring.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { commandFile } from '../system/package.ts'
import { quote, quotePowerShell, unexpandable } from '../system/quote.ts'
import commandScript from './belay.sh'
import fallBackScript from './fall-back.pl'
import powerShellScript from './launch.ps1'
import launchScript from './launch.sh'
import relayScript from './relay.pl'

export const HOOK_TIMEOUT_SECONDS = LONGEST_TIMEOUT_SECONDS + 30

const PERLS = ['/usr/bin/perl', '/usr/local/bin/perl', '/run/current-system/sw/bin/perl'] as const

/**
 * The entry names nothing but the launcher, so an upgrade leaves it, and the trust tied to it, as
 * it was. It sources the launcher because a second shell would cost as much as Belay's own work.
 */
export function entryFor(
  home: Home,
  host: string,
  platform: string = process.platform,
): HookCommand {
  const launcher = quotePath(home.launcher, platform)
  return {
    command: (native) => `[ -r ${launcher} ] || exit 0; set -- ${host} ${native}; . ${launcher}`,
    powershell: (native) => `& ${powerShellBlock(home)} ${host} ${native}`,
    timeoutSeconds: HOOK_TIMEOUT_SECONDS,
    mcp:
      platform === 'win32'
        ? {
            command: 'powershell.exe',
            args: ['-NoProfile', '-NonInteractive', '-Command', `& ${powerShellBlock(home)} mcp`],
          }
        : { command: '/bin/sh', args: ['-c', unexpandable(`set -- mcp; . ${launcher}`)] },
  }
}

export function installLauncher(home: Home, entry: string): void {
  const paths = { HOME: home.root, NODE: process.execPath, ENTRY: entry }
  const quoted = (how: (path: string) => string): Record<string, string> =>
    Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, how(path)]))
  const values = {
    ...quoted((path) => quotePath(path, process.platform)),
    PERL: PERLS.find((path) => existsSync(path)) ?? PERLS[0],
    // AF_UNIX as it starts a socket's address: two bytes on Linux, one after a length on BSDs.
    ADDRESS_FAMILY: process.platform === 'linux' ? '\\1\\0' : '\\0\\1',
    DIGEST: scriptsDigest(),
  }
  writeAtomically(join(home.bin, 'fall-back.pl'), fallBackScript)
  writeAtomically(join(home.bin, 'relay.pl'), fill(relayScript, values))
  writeAtomically(powerShellLauncher(home), fill(powerShellScript, quoted(quotePowerShell)))
  writeAtomically(home.command, fill(commandScript, values), 0o700)
  // Last, because its digest says that all are current.
  writeAtomically(home.launcher, fill(launchScript, values))
}

/**
 * Rewrites the scripts that an earlier version left, since people upgrade without running
 * `belay init` again. A launcher that starts another copy of Belay is left to that copy.
 */
export function refreshLauncher(home: Home): void {
  try {
    if (readText(home.launcher)?.includes(scriptsDigest())) return
    if (launcherStarts(home, commandFile())) installLauncher(home, commandFile())
  } catch {
    // On a read-only disk the old scripts stay, and their events are answered one-shot.
  }
}

export function launcherStarts(home: Home, entry: string): boolean {
  return (readText(home.launcher) ?? '').includes(quotePath(entry, process.platform))
}

function scriptsDigest(): string {
  const scripts = [launchScript, powerShellScript, relayScript, fallBackScript, commandScript]
  return createHash('sha256').update(scripts.join('\0')).digest('hex')
}

/**
 * The launcher as one expression, since a host may pipe the payload into the entry's text. Unlike
 * a script file, a block ends the shell with its own exit code, and runs on a default Windows.
 */
function powerShellBlock(home: Home): string {
  const file = quotePowerShell(powerShellLauncher(home))
  const read = `[IO.File]::ReadAllText(${file})`
  const source = `if (Test-Path -LiteralPath ${file}) { ${read} } else { 'exit 0' }`
  return `([scriptblock]::Create($(${source})))`
}

function powerShellLauncher(home: Home): string {
  return join(home.bin, `${LAUNCHER_MARK}.ps1`)
}

/** Git Bash would look a path with no forward slash up on PATH. */
function quotePath(path: string, platform: string): string {
  return quote(platform === 'win32' ? path.replaceAll('\\', '/') : path)
}

export function fill(script: string, values: Record<string, string>): string {
  return script.replace(/@([A-Z_]+)@/g, (whole, name: string) => values[name] ?? whole)
}
