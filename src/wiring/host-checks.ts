import { visit } from 'jsonc-parser'
import type { Host, HostInstall, JsonExtension, Machine } from '../core/host.ts'
import type { Wire } from '../core/wiring.ts'
import { nextTokenOffset } from './json-syntax.ts'
import { readSettingsFile } from './settings-file.ts'

/** A message, with its remedy, for each wired file that Belay can read but the host rejects. */
export function findRejectedFiles(host: Host, wires: readonly Wire[]): string[] {
  const files = wires.filter(({ kind }) => kind.startsWith('json')).map(({ file }) => file)
  return [...new Set(files)].flatMap((file) => {
    const reasons = explainRejection(host.install, readSettingsFile(file) ?? '')
    return reasons.map((reason) => `${host.title} ignores all of ${file}, because of ${reason}`)
  })
}

/** Null for a host that has no trust step. Nothing in a file that it rejects counts as trusted. */
export function checkTrust(host: Host, wires: readonly Wire[], machine: Machine): boolean | null {
  if (!host.install.isTrusted) return null
  return findRejectedFiles(host, wires).length === 0 && host.install.isTrusted(machine)
}

function explainRejection({ rejectsJsonWith }: HostInstall, json: string): string[] {
  const found = findExtensions(json)
  return rejectsJsonWith.flatMap((extension) => found[extension] ?? [])
}

/** The first use of each thing that strict JSON forbids, with its remedy. */
function findExtensions(json: string): Partial<Record<JsonExtension, string>> {
  const found: Partial<Record<JsonExtension, string>> = {}
  if (json.startsWith('\ufeff')) {
    found['byte order mark'] = 'its byte order mark. Save it as plain UTF-8.'
  }
  visit(json, {
    onComment(_offset, _length, line) {
      found.comments ??= `the comment on line ${line + 1}. Remove its comments.`
    },
    onSeparator(separator, offset, length, line) {
      const next = json.charAt(nextTokenOffset(json, offset + length))
      if (separator !== ',' || (next !== '}' && next !== ']')) return
      found['trailing commas'] ??= `the trailing comma on line ${line + 1}. Remove it.`
    },
  })
  return found
}
