import { readTable, type SettingsFiles } from '../config/table.ts'
import { audit } from './audit/index.ts'
import type { Builtin } from './builtin.ts'
import { checkpoints } from './checkpoints/index.ts'
import { guard } from './guard/index.ts'
import { handoff } from './handoff/index.ts'
import { identity } from './identity/index.ts'
import { knownErrors } from './known-errors/index.ts'
import { lessons } from './lessons/index.ts'
import { memory } from './memory/index.ts'
import { explainCaptureOff } from './memory/settings.ts'
import { reminders } from './reminders/index.ts'
import { rules } from './rules/index.ts'

/** In the order they run. The guard is first, so that nothing can hold up its verdict. */
export const BUILTINS: readonly Builtin[] = [
  guard,
  rules,
  checkpoints,
  memory,
  handoff,
  knownErrors,
  reminders,
  lessons,
  identity,
  audit,
]

/** The names of the MCP tools that ship with Belay. */
export const BUILTIN_TOOLS = BUILTINS.flatMap(({ tools = {} }) => Object.keys(tools))

export function enabledBuiltins(files: SettingsFiles): Builtin[] {
  return BUILTINS.filter(
    (plugin) => plugin.isEnabled?.(readTable(plugin, files).value, files) ?? true,
  )
}

/** The problems in the built-ins' tables. */
export function checkBuiltinSettings(files: SettingsFiles): string[] {
  return [
    ...BUILTINS.flatMap((each) => each.checkSettings?.(files) ?? readTable(each, files).problems),
    ...explainCaptureOff(files.repository),
  ]
}
