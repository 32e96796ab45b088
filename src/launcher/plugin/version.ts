import { join } from 'node:path'
import { readText } from '../../system/files.ts'

/** The version of the plugin whose code is in this folder. Undefined for any other Belay. */
export function versionIn(folder: string): string | undefined {
  return JSON.parse(readText(join(folder, 'package.json')) ?? '{}').version
}

/** Above zero if the first is the later release. What follows the three numbers does not count. */
export function compareReleases(one: string, other: string): number {
  const numbersOf = (version: string): string => version.replace(/[-+].*/, '')
  return numbersOf(one).localeCompare(numbersOf(other), 'en', { numeric: true })
}
