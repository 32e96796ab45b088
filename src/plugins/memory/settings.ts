import * as v from 'valibot'
import type { Flag } from '../../config/flags.ts'
import type { SettingsFile } from '../../config/settings-file.ts'
import { isOff } from '../../config/switches.ts'
import { readTable, type SettingsFiles } from '../../config/table.ts'
import { fields } from '../../core/json.ts'
import { setting } from '../../core/setting.ts'
import { didYouMean } from '../../core/suggest.ts'

export const MEMORY_TABLE = {
  name: 'memory',
  settings: {
    // Off until the user agrees, in `belay init` or with `belay memory capture on`.
    capture: setting.flag(false),
    recall: setting.flag(true),
  },
  repositorySettings: ['capture', 'recall'],
}

export const CAPTURE: Flag = {
  table: 'memory',
  key: 'capture',
  comment: 'remember finished turns, redacted, on this machine',
}

const WELL_FORMED = v.strictObject(MEMORY_TABLE.settings)

export function isCapturing(files: SettingsFiles, off: readonly string[]): boolean {
  const hasConsent = readTable(MEMORY_TABLE, files).value.capture
  return hasConsent && !isOff(off, MEMORY_TABLE.name) && !mayMeanNoCapture(files.repository)
}

/** Whether a repository forbids capture, whatever the user has agreed to. */
export function refusesCapture(repository: SettingsFile | undefined): boolean {
  return fields(repository?.tables.memory).capture === false || mayMeanNoCapture(repository)
}

export function explainCaptureOff(repository: SettingsFile | undefined): string[] {
  if (!mayMeanNoCapture(repository)) return []
  return [`${repository?.path} has a mistake, so capture is off here until it is mended.`]
}

/** A mistake in a repository's file may be a failed attempt to switch capture off, so it counts as one. */
function mayMeanNoCapture(repository: SettingsFile | undefined): boolean {
  if (!repository) return false
  const { memory = {}, ...others } = repository.tables
  const otherKeys = Object.entries(others).flatMap(([name, table]) => [
    name,
    ...Object.keys(fields(table)),
  ])
  const isMisplaced = otherKeys.some((key) => didYouMean(key.toLowerCase(), ['memory', 'capture']))
  return isMisplaced || repository.problem !== undefined || !v.is(WELL_FORMED, memory)
}
