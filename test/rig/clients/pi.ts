import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { pathWithNode24 } from '../path.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { setJson } from '../settings.ts'
import { type Client, installed } from './client.ts'

export const pi: Client = {
  executable: installed('.bin/pi'),
  protocol: openaiChat,

  dialect: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    write: (path, content) => ({ name: 'write', input: { path, content } }),
    read: (path) => ({ name: 'read', input: { path } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    // pi has no subagents.
    subagent: () => [],
    fullContextTokens: 127_000,
  },

  prepare({ home, prompt, resume, terminal, args = [] }) {
    setJson(join(home, '.pi/agent/models.json'), ['providers', 'scripted'], {
      baseUrl: `${MODEL_URL}/v1`,
      api: 'openai-completions',
      apiKey: DUMMY_KEY,
      models: [{ id: 'scripted' }],
    })
    return {
      args: [
        ...['--model', 'scripted/scripted'],
        ...(resume ? ['--continue'] : []),
        ...(terminal ? [] : ['--print']),
        ...args,
        ...['--', prompt],
      ],
      env: { PATH: pathWithNode24(), PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    const server = { command, args, exposure: 'direct' }
    setJson(join(home, '.pi/agent/mcp.json'), ['mcpServers', name], server)
  },
}
