import type { Joiner } from '../projects/join.ts'
import { stateJoiner } from '../projects/join-state.ts'
import { BUILTINS } from './index.ts'

/** Everything that moves when two projects become one. A plugin that is off takes part too. */
export const JOINERS: readonly Joiner[] = [
  stateJoiner,
  ...BUILTINS.flatMap(({ joiner }) => joiner ?? []),
]
