import { defineBuiltin } from '../builtin.ts'
import { AUDIT_TABLE } from './settings.ts'

/** The trail is a view of the session's record, which the runtime writes. So this has no hooks. */
export const audit = defineBuiltin({
  ...AUDIT_TABLE,
  commands: async () => [(await import('./commands/log.ts')).log],
})
