// Follows the shell of a host that does not say where an earlier call's `cd` has left it.
import { existsSync } from 'node:fs'
import { folderAfter } from '../shell/tool.ts'
import { log } from '../store/log.ts'
import { lockWaitAt, withState } from '../store/retry.ts'
import { BELAY } from '../store/undelivered.ts'
import type { Incoming } from './decode.ts'
import { eventIdOf } from './event.ts'
import type { Runtime } from './runtime.ts'

const KEY = 'shell folder'

/** The folder that the event happens in. After a shell call, notes where that one has ended. */
export async function followShell(
  { home, store }: Runtime,
  incoming: Incoming,
): Promise<string | undefined> {
  const { host, decoded } = incoming
  const { data, cwd, session = 'unknown', shell } = decoded
  const line = 'tool' in data ? data.tool.command : undefined
  const isRelevant = line !== undefined || data.name === 'session-end'
  if (!shell || !isRelevant || !cwd) return cwd

  const event = { id: eventIdOf(incoming), host: host.id, session, projectId: '' }
  const report = (text: string): void => log(home, { kind: 'notice', text, host: host.id, session })
  const options = { store, event, plugin: BELAY, waitMs: lockWaitAt(data.name), report }
  return await withState(options, ({ session: state }) => {
    if (line === undefined) {
      // A resumed session has a new shell.
      state.delete(KEY)
      return cwd
    }
    const last = state.get<string>(KEY)
    const start = shell.inheritsFolder && last && existsSync(last) ? last : cwd
    if (data.name === 'post-tool' && !shell.isBackground) {
      const end = folderAfter(line, start) ?? cwd
      // A `cd` to a folder that is not there has failed.
      state.set(KEY, existsSync(end) ? end : start)
    }
    return start
  })
}
