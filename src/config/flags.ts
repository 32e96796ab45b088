// Settings that a command writes into the user's config.toml for them.
import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { TomlError } from 'smol-toml'
import { UserError } from '../core/errors.ts'
import { causeOfTomlError } from '../core/toml-fault.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { type Flag, parseToml, setFlag, valueAt } from './toml-editor.ts'

export type { Flag }

const HEADING = "# Belay's settings. Every key is described in docs/settings.md of belay-hooks.\n"
const BOM = '\uFEFF'

/** What the file says, or nothing if it does not. */
export function readFlag(home: Home, { table, key }: Flag): unknown {
  const text = readText(home.config) ?? ''
  try {
    return valueAt(parseToml(text), [table, key])
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const cause = causeOfTomlError(error, text)
    throw new UserError(`${home.config}, line ${error.line}: ${cause}. Mend it first.`)
  }
}

/** Changes one line of the file, or adds one, and leaves the rest as the user wrote it. */
export function writeFlag(home: Home, flag: Flag, value: boolean): void {
  if (readFlag(home, flag) === value) return
  const exists = existsSync(home.config)
  const bytes = exists ? readFileSync(home.config) : Buffer.from(HEADING)
  const before = bytes.toString()
  const bom = before.startsWith(BOM) ? BOM : ''
  const after = isUtf8(bytes) ? setFlag(before.slice(bom.length), flag, value) : undefined
  if (after === undefined) {
    throw new UserError(`Set \`${flag.key} = ${value}\` under [${flag.table}] in ${home.config}.`)
  }
  if (exists) writeAtomically(realpathSync(home.config), bom + after, statSync(home.config).mode)
  else writeAtomically(home.config, after)
}
