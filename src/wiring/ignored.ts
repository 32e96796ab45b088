import { visit } from 'jsonc-parser'
import type { Host, Machine } from '../core/host.ts'
import type { Wire } from '../core/wiring.ts'
import { readSettings } from './settings-file.ts'

/** Why the host would pass over files that Belay can read and has wired, each with its remedy. */
export function whyIgnored(host: Host, wires: readonly Wire[]): string[] {
  const files = wires.filter(({ kind }) => kind.startsWith('json')).map(({ file }) => file)
  return [...new Set(files)].flatMap((file) => {
    const text = readSettings(file) ?? ''
    const line = host.install.rejectsJsonWith.includes('comments')
      ? firstCommentLine(text)
      : undefined
    const hasMark =
      host.install.rejectsJsonWith.includes('byte order mark') && text.startsWith('\ufeff')
    const ignores = `${host.title} ignores all of ${file}`
    return [
      ...(line ? [`${ignores}, because of the comment on line ${line}. Remove its comments.`] : []),
      ...(hasMark ? [`${ignores}, because of its byte order mark. Save it as plain UTF-8.`] : []),
    ]
  })
}

/** Null for a host that has no trust step. Nothing in a file that it ignores counts as trusted. */
export function trustOf(host: Host, wires: readonly Wire[], machine: Machine): boolean | null {
  if (!host.install.isTrusted) return null
  return whyIgnored(host, wires).length === 0 && host.install.isTrusted(machine)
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
