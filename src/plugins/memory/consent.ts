import { existsSync } from 'node:fs'
import { fields } from '../../core/json.ts'
import { quoteIfNeeded } from '../../system/quote.ts'
import type { BuiltinContext } from '../builtin.ts'

/** A user of Belay's plugin has not run `belay init`, and so has not been asked about capture. */
export function askForConsent({ config, home, effects }: BuiltinContext): string | undefined {
  const hasAnswered = fields(config.user.tables.memory).capture !== undefined
  if (hasAnswered || !effects.includes('message') || !existsSync(home.pluginNotes)) return undefined
  return (
    "Belay's guard and undo are on. To have finished turns remembered too, redacted and on this " +
    `machine, run \`${quoteIfNeeded(home.command)} memory capture on\` in a terminal, or \`off\` to decline.`
  )
}
