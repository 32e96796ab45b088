import { realpathSync, statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { parse, TomlError } from 'smol-toml'
import { UserError } from '../core/errors.ts'
import { fields } from '../core/json.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'

const HEADING = "# Belay's settings. Every key is described in docs/settings.md of belay-hooks.\n"

/** A setting that a command writes into the user's file for them. */
export interface Flag {
  table: string
  key: string
  comment: string
}

export const CAPTURE: Flag = {
  table: 'memory',
  key: 'capture',
  comment: 'remember finished turns, redacted, on this machine',
}
export const IDENTITY: Flag = {
  table: 'identity',
  key: 'enabled',
  comment: 'an account for each agent',
}

/** What the file says, or nothing if it does not. */
export function readFlag(home: Home, { table, key }: Flag): unknown {
  const text = readText(home.config) ?? ''
  try {
    return fields(parse(text)[table])[key]
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const cause = causeOfTomlError(error, text)
    throw new UserError(`${home.config}, line ${error.line}: ${cause}. Mend it first.`)
  }
}

/** Changes one line of the file, or adds one, and leaves the rest as the user wrote it. */
export function writeFlag(home: Home, flag: Flag, value: boolean): void {
  if (readFlag(home, flag) === value) return
  const { table, key } = flag
  const before = readText(home.config)
  const settings = parse(before ?? '')
  const wanted = { ...settings, [table]: { ...fields(settings[table]), [key]: value } }
  const after = edits(before ?? HEADING, flag, value).find((text) => means(text, wanted))
  if (!after) throw new UserError(`Set \`${key} = ${value}\` under [${table}] in ${home.config}.`)
  if (before === undefined) writeAtomically(home.config, after)
  else writeAtomically(realpathSync(home.config), after, statSync(home.config).mode)
}

/** Every way in which the setting might be written. The caller takes the first that means just that. */
function edits(text: string, { table, key, comment }: Flag, value: boolean): string[] {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const line = `${key} = ${value} # ${comment}`
  const stated = [...text.matchAll(new RegExp(`(\\b${key}\\s*=\\s*)(true|false)`, 'g'))]
  return [
    ...stated.map(
      ({ index, 0: whole, 1: lead }) =>
        text.slice(0, index) + lead + value + text.slice(index + whole.length),
    ),
    text.replace(
      new RegExp(`^[ \\t]*\\[[ \\t]*${table}[ \\t]*\\].*$`, 'm'),
      (heading) => heading + newline + line,
    ),
    [text, `[${table}]`, line, ''].join(newline),
    `${table}.${line}${newline}${text}`,
  ]
}

function means(text: string, settings: object): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(text)), structuredClone(settings))
  } catch {
    return false
  }
}
