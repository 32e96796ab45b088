import { realpathSync, statSync } from 'node:fs'
import { parse, TomlError } from 'smol-toml'
import { UserError } from '../core/errors.ts'
import { fields } from '../core/json.ts'
import { readText, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'

const HEADING = "# Belay's settings. Every key is described in docs/settings.md of belay-hooks.\n"
const MEMORY_TABLE = /^[ \t]*\[[ \t]*memory[ \t]*\].*$/m

/** The user's answer about capture, or nothing if they have not been asked. */
export function captureConsent(home: Home): unknown {
  try {
    return fields(parse(readText(home.config) ?? '').memory).capture
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    throw new UserError(`${home.config}, line ${error.line}, is not valid TOML. Mend it first.`)
  }
}

export function recordConsent(home: Home, capture: boolean): void {
  const setting = `capture = ${capture} # remember finished turns, redacted, on this machine`
  const before = readText(home.config)
  if (before === undefined) {
    writeAtomically(home.config, `${HEADING}\n[memory]\n${setting}\n`)
    return
  }
  const newline = before.includes('\r\n') ? '\r\n' : '\n'
  let after = before.replace(MEMORY_TABLE, (heading) => heading + newline + setting)
  if (after === before) {
    after = parse(before).memory
      ? `memory.${setting}${newline}${before}`
      : [before, '[memory]', setting, ''].join(newline)
  }
  try {
    parse(after)
  } catch {
    throw new UserError(`Add \`capture = ${capture}\` to the memory settings in ${home.config}.`)
  }
  writeAtomically(realpathSync(home.config), after, statSync(home.config).mode)
}
