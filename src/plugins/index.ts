import type { Builtin } from './builtin.ts'
import { memory } from './memory/index.ts'

/** In the order they run. */
export const BUILTINS: readonly Builtin[] = [memory]
