import { visit } from 'jsonc-parser'
import type { Host, HostInstall, Machine } from '../core/host.ts'
import type { Wire } from '../core/wiring.ts'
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
  const reasons: string[] = []
  const line = rejectsJsonWith.includes('comments') && firstCommentLine(json)
  if (line) reasons.push(`the comment on line ${line}. Remove its comments.`)
  if (rejectsJsonWith.includes('byte order mark') && json.startsWith('\ufeff')) {
    reasons.push('its byte order mark. Save it as plain UTF-8.')
  }
  return reasons
}

function firstCommentLine(text: string): number | undefined {
  let first: number | undefined
  visit(text, {
    onComment(_offset, _length, line) {
      first ??= line + 1
    },
  })
  return first
}
