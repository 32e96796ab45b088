import { existsSync, statSync } from 'node:fs'
import { messageOf } from '../../../core/errors.ts'
import type { Host, Machine } from '../../../core/host.ts'
import { HOSTS } from '../../../hosts/index.ts'
import { archivedTranscripts } from '../../../hosts/transcripts.ts'
import { databaseTranscripts } from './database-transcripts.ts'
import { fileTranscript } from './file-transcript.ts'
import type { Skipped } from './skipped.ts'
import type { Transcript } from './transcript.ts'

interface Notes {
  skipped: Skipped
  warnings: string[]
}

/** Every host's transcripts, oldest first. */
export function findTranscripts(machine: Machine, notes: Notes): Transcript[] {
  const found = HOSTS.flatMap((host) => {
    try {
      return host.sessionDatabase
        ? inDatabases(host, machine, notes)
        : inFiles(host, machine, notes)
    } catch (error) {
      notes.warnings.push(`${host.title}'s transcripts could not be listed: ${messageOf(error)}`)
      return []
    }
  })
  return found.sort((a, b) => a.modified.getTime() - b.modified.getTime())
}

function inFiles(host: Host, machine: Machine, { skipped }: Notes): Transcript[] {
  const format = host.transcript
  if (!format?.archive) {
    const folder = host.install.configDirectory(machine)
    if (existsSync(folder)) skipped.add(folder, `Belay cannot read ${host.title}'s past sessions`)
    return []
  }
  return archivedTranscripts(host, machine).flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return []
    const transcript = fileTranscript(host.id, format, path, stats)
    if (!transcript) skipped.add(path, 'Belay cannot read this format')
    return transcript ?? []
  })
}

function inDatabases({ id, sessionDatabase }: Host, machine: Machine, notes: Notes): Transcript[] {
  if (!sessionDatabase) return []
  return sessionDatabase.files(machine).flatMap((file) => {
    if (!statSync(file).isFile()) {
      notes.skipped.add(file, 'Belay cannot read this format')
      return []
    }
    try {
      return databaseTranscripts(id, sessionDatabase, file)
    } catch (error) {
      notes.warnings.push(`${file} could not be read: ${messageOf(error)}`)
      return []
    }
  })
}
