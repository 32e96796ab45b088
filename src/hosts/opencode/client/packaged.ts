// The module that OpenCode and Kilo load from a built plugin.
import { basename } from 'node:path'
import { name, packagedTransport, server, skills } from '../../in-process/packaged.ts'
import type { Config, PluginInput } from './api.ts'
import { type Hooks, hooksFor } from './hooks.ts'
import { Link } from './link.ts'

// Both find it by the same field of package.json, so only the program tells them apart.
const isKilo = /kilo/i.test(basename(process.execPath))
const transport = packagedTransport(isKilo ? 'kilo' : 'opencode')
const servers = server
  ? { [name]: { type: 'local', command: [server.command, ...server.args] } }
  : {}

function addSkills(config: Config & { skills?: { paths?: string[] } }): void {
  if (!skills || isKilo) return
  config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), skills] }
}

export default {
  id: name,
  async server(host: PluginInput): Promise<Hooks> {
    const hooks = hooksFor(new Link(host, transport, process.argv.slice(2)), servers)
    return {
      ...hooks,
      async config(config) {
        addSkills(config as Config)
        await hooks.config?.(config)
      },
    }
  },
}
