import type { Builtin } from './builtin.ts'
import { memory } from './memory/index.ts'
import { reminders } from './reminders/index.ts'

/** In the order they run. */
export const BUILTINS: readonly Builtin[] = [memory, reminders]
