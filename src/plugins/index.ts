import { audit } from './audit/index.ts'
import type { Builtin } from './builtin.ts'
import { guard } from './guard/index.ts'
import { lessons } from './lessons/index.ts'
import { memory } from './memory/index.ts'
import { reminders } from './reminders/index.ts'

/** In the order they run. */
export const BUILTINS: readonly Builtin[] = [memory, reminders, lessons, guard, audit]
