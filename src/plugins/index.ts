import type { Config } from '../config/index.ts'
import { audit } from './audit/index.ts'
import type { Builtin } from './builtin.ts'
import { guard } from './guard/index.ts'
import { identity } from './identity/index.ts'
import { lessons } from './lessons/index.ts'
import { memory } from './memory/index.ts'
import { reminders } from './reminders/index.ts'

/** In the order they run. */
export const BUILTINS: readonly Builtin[] = [memory, reminders, lessons, guard, identity, audit]

export function enabledBuiltins(config: Config): Builtin[] {
  return BUILTINS.filter(({ isEnabled }) => isEnabled?.(config) ?? true)
}
