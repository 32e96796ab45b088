import type { Reply } from '../core/host.ts'
import { admit } from './admit.ts'
import { commit } from './commit.ts'
import { decode } from './decode.ts'
import { Passes } from './passes/index.ts'
import { reply } from './reply.ts'
import type { Request } from './request.ts'
import { runPlugins } from './run-plugins.ts'
import type { Runtime } from './runtime.ts'
import { sourcesFor } from './sources/index.ts'

/** The whole path of one event, the same in the server and in the one-shot entry. */
export async function handle(runtime: Runtime, request: Request): Promise<Reply> {
  // Which host sent which event? A payload that cannot be read is answered here.
  const incoming = await decode(runtime, request)
  if ('reply' in incoming) return incoming.reply

  // Should plugins see it? Not where Belay is off, nor if it is only an echo or a repeat.
  const run = await admit(runtime, incoming)
  if ('reply' in run) return run.reply

  // The guard first, then the other built-ins, overlays, hook files and imported hooks.
  // If one of them replaces the command, they all judge the new one.
  const sources = sourcesFor(runtime, run, {
    capabilities: incoming.host.protocol.capabilities,
    canRepeat: incoming.decoded.dedupeKey !== undefined,
  })
  const passes = new Passes(runtime.store, run)
  const answered = await runPlugins(run, [passes, ...sources], () => passes.coversCall())

  // A question that nobody can be asked gets a code, with which the user can answer it later.
  const outcome = await passes.settle(answered)

  // Only now, with the verdict known, is anything stored or spent.
  const committed = await commit(runtime, incoming, run, sources, outcome)

  return reply(runtime.home, incoming, committed)
}
