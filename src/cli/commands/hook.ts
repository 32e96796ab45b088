import { command } from '../../terminal/command.ts'

/** Here for its help and its usage errors: `belay.ts` answers a well-formed call itself. */
export const hook = command(
  'hook <host> <event>',
  "Answer one event without the server: the host's own event name, its payload on stdin",
  'hook HOST EVENT < payload.json',
)
