import type { Builtin } from '../builtin.ts'
import { outsideServers, toolOn } from '../reminders/servers.ts'

/** The trail is written by the runtime, as part of the session's record. */
export const audit: Builtin = {
  name: 'audit',
  hooks: {
    'post-tool'({ tool }, { config, record }) {
      const servers = outsideServers(config)
      const isSearch = servers.some((server) => server.search.includes(toolOn(server, tool) ?? ''))
      if (isSearch) record({ type: 'LOOKED' })
    },
  },
}
