import { statSync } from 'node:fs'
import { messageOf } from '../../../core/errors.ts'
import type { Host, Machine, TranscriptFormat } from '../../../core/host.ts'
import { HOSTS } from '../../../hosts/index.ts'
import { archivedTranscripts } from '../../../hosts/transcripts.ts'
import { stampOf } from '../../../system/files.ts'

export interface Transcript {
  host: string
  format: TranscriptFormat
  path: string
  size: number
  modified: Date
  /** Taken before it is read, so that whatever is added meanwhile is read the next time. */
  stamp: string
}

/** Every host's transcripts, oldest first. */
export function findTranscripts(machine: Machine, warnings: string[]): Transcript[] {
  const found = HOSTS.flatMap((host) => {
    try {
      return transcriptsOf(host, machine)
    } catch (error) {
      warnings.push(`${host.title}'s transcripts could not be listed: ${messageOf(error)}`)
      return []
    }
  })
  return found.sort((a, b) => a.modified.getTime() - b.modified.getTime())
}

function transcriptsOf(host: Host, machine: Machine): Transcript[] {
  const format = host.transcript
  if (!format) return []
  return archivedTranscripts(host, machine).flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return []
    const { size, mtime: modified } = stats
    return { host: host.id, format, path, size, modified, stamp: stampOf(path) }
  })
}
