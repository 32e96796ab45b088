// The module that Cline loads from a built plugin.
import { name, packagedTransport, server } from '../../in-process/packaged.ts'
import type { Plugin } from './api.ts'
import { pluginFor } from './plugin.ts'

const plugin = pluginFor(name, packagedTransport('cline'))

export default {
  ...plugin,
  manifest: { capabilities: [...plugin.manifest.capabilities, 'mcp'] },
  setup(api, context) {
    plugin.setup(api, context)
    if (server) api.registerMcpServer({ name, transport: { type: 'stdio', ...server } })
  },
} satisfies Plugin
