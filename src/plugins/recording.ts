import { isOff } from '../config/switches.ts'
import { isInDoubt, readTable, type SettingsFiles } from '../config/table.ts'
import { MINUTE_MS } from '../core/time.ts'
import type { Retention } from '../sessions/index.ts'
import { AUDIT_TABLE, LONGEST_RETENTION } from './audit/settings.ts'
import { isCapturing, MEMORY_TABLE } from './memory/settings.ts'

/** Few calls take longer, so a session that is silent for this long has probably crashed. */
export const SILENT_AFTER_MS = 30 * MINUTE_MS

export interface Recording {
  keepsTrail: boolean
  keepsText: boolean
  retention: Retention
}

/** What the session's record may hold here. The audit plugin decides on the trail, memory on text. */
export function recordingFor(files: SettingsFiles, off: readonly string[]): Recording {
  return {
    keepsTrail: !isOff(off, AUDIT_TABLE.name),
    keepsText: isCapturing(files, off),
    retention: isInDoubt(AUDIT_TABLE, files)
      ? LONGEST_RETENTION
      : readTable(AUDIT_TABLE, files).value,
  }
}

/** Whether an agent may be told of earlier sessions here without asking. */
export function isRecalling(files: SettingsFiles, off: readonly string[]): boolean {
  return !isOff(off, MEMORY_TABLE.name) && readTable(MEMORY_TABLE, files).value.recall
}
