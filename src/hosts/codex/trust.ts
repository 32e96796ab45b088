import { join } from 'node:path'
import { parse } from 'smol-toml'
import { type Fields, fields, list } from '../../core/json.ts'
import { LAUNCHER_MARK } from '../../core/wiring.ts'
import { readText } from '../../system/files.ts'
import { canonical } from '../../system/project.ts'

/** Whether Codex has a trust record at each of Belay's entries. The hash in it is Codex's own. */
export function isTrusted(folder: string): boolean {
  const file = join(folder, 'hooks.json')
  const records = fields(fields(settingsIn(folder).hooks).state)
  const hooks = fields(fields(JSON.parse(readText(file) ?? '{}')).hooks)
  const isOurs = (entry: unknown): boolean => JSON.stringify(entry).includes(LAUNCHER_MARK)

  return Object.entries(hooks).every(([native, groups]) => {
    const group = list(groups).findIndex(isOurs)
    if (group < 0) return true
    const handler = list(fields(list(groups)[group]).hooks).findIndex(isOurs)
    const place = `${native.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${group}:${handler}`
    const record = fields(records[`${file}:${place}`] ?? records[`${canonical(file)}:${place}`])
    return record.trusted_hash !== undefined && record.enabled !== false
  })
}

/** The user's and the project's settings files that switch all hooks off. */
export function switchesOff(folders: string[]): string[] {
  return folders
    .filter((folder) => fields(settingsIn(folder).features).hooks === false)
    .map(
      (folder) =>
        `${join(folder, 'config.toml')} switches all hooks off. Remove \`hooks = false\`.`,
    )
}

function settingsIn(folder: string): Fields {
  return parse(readText(join(folder, 'config.toml')) ?? '')
}
