import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { setJson } from '../settings.ts'
import { type Client, installed, PLATFORM } from './client.ts'

const CONFIG = {
  model: 'scripted/scripted',
  share: 'disabled',
  enabled_providers: ['scripted'],
  provider: {
    scripted: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${MODEL_URL}/v1`, apiKey: DUMMY_KEY },
      models: { scripted: { tool_call: true, limit: { context: 128_000, output: 4096 } } },
    },
  },
}

export const opencode: Client = {
  executable: installed(`opencode-${PLATFORM}/bin/opencode`),
  protocol: openaiChat,

  dialect: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    mcp: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
    subagent: (prompt) => [
      { name: 'task', input: { prompt, description: 'Scripted task', subagent_type: 'general' } },
    ],
    fullContextTokens: 127_000,
  },

  prepare({ home, prompt, resume, bypassPermissions = true, inTerminalUntil, args = [] }) {
    // It can exit while holding a lock, and the next run would wait a minute for that to expire.
    rmSync(join(home, '.local/state/opencode/locks'), { recursive: true, force: true })
    return {
      args: [
        ...(inTerminalUntil ? [] : ['run']),
        ...(bypassPermissions ? ['--auto'] : []),
        ...(resume ? ['--continue'] : []),
        ...args,
        ...(inTerminalUntil ? [`--prompt=${prompt}`] : ['--', prompt]),
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(CONFIG),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        // It tries to install its plugin SDK at every start; this makes that fail at once.
        npm_config_offline: 'true',
      },
    }
  },

  addMcpServer(home, name, command) {
    setJson(join(home, '.config/opencode/opencode.json'), ['mcp', name], { type: 'local', command })
  },
}
