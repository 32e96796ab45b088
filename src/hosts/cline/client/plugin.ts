import type { Transport } from '../../in-process/transport.ts'
import type { Plugin } from './api.ts'
import { Calls } from './calls.ts'
import { Link } from './link.ts'
import { Runs } from './runs.ts'

/** Cline loads a copy of the module for each session, so one plugin follows one session. */
export function pluginFor(name: string, transport: Transport): Plugin {
  const link = new Link(transport)
  const runs = new Runs(link)
  const calls = new Calls(link)
  return {
    name,
    manifest: { capabilities: ['hooks', 'messageBuilders'] },
    setup(api, context) {
      link.session = context
      api.registerMessageBuilder({ name, build: (messages) => runs.beforeRequest(messages) })
      context.onDispose?.(() => runs.endSession())
    },
    hooks: {
      beforeRun: ({ snapshot }) => runs.before(snapshot),
      afterRun: ({ snapshot, result }) => runs.after(snapshot, result),
      beforeTool: (call) => calls.before(call),
      afterTool: (call) => calls.after(call, call.result),
    },
  }
}
