import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { EventName } from '../../core/events.ts'
import { type Host, nativeEvents, type Reply } from '../../core/host.ts'
import { HOSTS } from '../../hosts/index.ts'
import { readText, writeAtomically } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { quote } from '../../system/quote.ts'
import { unansweredDirective } from '../unreadable.ts'

const WARNING =
  'Belay cannot run, so its hooks are being skipped. Reinstall belay-hooks and run `belay init`.'

/**
 * Keeps the script up to date that answers when Node or Belay itself cannot: it refuses the events
 * that a `refuse` hook covers, unless Belay has been removed, and otherwise warns once a session.
 */
export function markRefusals(home: Home, refusers: Map<EventName, string>): void {
  const path = join(home.bin, 'cannot-answer.sh')
  const heading = `# Written by Belay. Refused: ${JSON.stringify([...refusers])}\n`
  try {
    if (!existsSync(home.launcher) || readText(path)?.startsWith(heading)) return
    writeAtomically(path, heading + scriptFor(home, refusers))
  } catch {
    // On a read-only disk the last script stands.
  }
}

function scriptFor(home: Home, refusers: Map<EventName, string>): string {
  const warned = quote(join(home.bin, 'warned'))
  const refusals: string[] = []
  const warnings: string[] = []
  for (const host of HOSTS) {
    for (const [native, name] of nativeEvents(host)) {
      const key = `${host.id} ${native}`
      const refuser = refusers.get(name)
      const reason = `${refuser} must check this first, but Belay cannot run. The user can run \`belay init\` again, or delete ${home.bin}.`
      if (refuser) refusals.push(`  'broken ${key}') ${say(host, native, name, reason)} ;;`)
      const once = name === 'session-start' ? '' : `[ -e ${warned} ] && exit 0; `
      if (host.capabilities[name]?.effects.includes('message')) {
        warnings.push(
          `  *' ${key}') ${once}true 2>/dev/null >${warned}; ${say(host, native, name)} ;;`,
        )
      }
    }
  }
  return ['case "$belay_trouble $1 $2" in', ...refusals, ...warnings, 'esac', ''].join('\n')
}

function say(host: Host, native: string, name: EventName, reason?: string): string {
  const directive = unansweredDirective(host, name, WARNING, reason)
  const { stdout, stderr, exitCode }: Reply = host.encode(directive, { name, native, env: {} })
  return `printf %s ${quote(stdout)}; printf %s ${quote(stderr)} >&2; exit ${exitCode}`
}
