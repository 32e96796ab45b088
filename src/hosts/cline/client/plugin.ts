import type { Transport } from '../../in-process/transport.ts'
import type { Message, Plugin } from './api.ts'
import { BlockedPrompts } from './blocked.ts'
import { Calls } from './calls.ts'
import { BUILDER_SECONDS, inTime } from './deadline.ts'
import { Link } from './link.ts'
import { Runs } from './runs.ts'

/** Cline loads a copy of the module for each session, so one plugin follows one session. */
export function pluginFor(name: string, transport: Transport): Plugin {
  const link = new Link(transport)
  const runs = new Runs(link, new BlockedPrompts(name))
  const calls = new Calls(link)

  /** Only here does Cline wait long enough for the answers that were too late for their hooks. */
  async function build(messages: Message[]): Promise<Message[]> {
    await inTime(Promise.all([runs.settled(), calls.settled()]), BUILDER_SECONDS)
    return runs.amend(messages)
  }

  return {
    name,
    manifest: { capabilities: ['hooks', 'messageBuilders'] },
    setup(api, context) {
      link.session = context
      api.registerMessageBuilder({ name, build })
      context.onDispose?.(() => runs.endSession())
    },
    hooks: {
      beforeRun: ({ snapshot }) => runs.before(snapshot),
      afterRun: ({ snapshot, result }) => runs.after(snapshot, result),
      beforeModel: async ({ snapshot }) => runs.checkSteering(snapshot),
      beforeTool: (call) => calls.before(call),
      afterTool: (call) => calls.after(call, call.result),
    },
  }
}
