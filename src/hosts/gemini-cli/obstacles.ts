import { join } from 'node:path'
import { fields, list } from '../../core/json.ts'
import { readSettings } from '../read-settings.ts'

/** What Gemini shows while a hook runs, and what `/hooks disable` takes. */
export const HOOK_NAME = 'belay'

/** The user's and the project's settings files that switch Belay's hooks off. */
export function switchesOff(folders: string[]): string[] {
  return [...new Set(folders)].flatMap((folder) => {
    const file = join(folder, 'settings.json')
    const { enabled, disabled } = fields(readSettings(file).hooksConfig)
    if (enabled === false) return `${file} switches all hooks off. Remove "hooksConfig.enabled".`
    if (!list(disabled).includes(HOOK_NAME)) return []
    return `${file} switches Belay's hooks off. Remove "${HOOK_NAME}" from "hooksConfig.disabled".`
  })
}
