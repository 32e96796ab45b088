import { join } from 'node:path'
import { readText } from '../system/files.ts'

/** The user's and the project's settings files that switch all hooks off. */
export function switchesOff(folders: string[]): string[] {
  return folders
    .flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')])
    .filter((file) => /"disableAllHooks"\s*:\s*true/.test(readText(file) ?? ''))
    .map((file) => `${file} switches all hooks off. Remove its "disableAllHooks".`)
}
