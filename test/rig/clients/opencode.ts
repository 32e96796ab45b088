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

export const opencode = clientFor('opencode', `opencode-${PLATFORM}/bin/opencode`)

export const kilo = clientFor(
  'kilo',
  `@kilocode/cli-${PLATFORM}/bin/kilo`,
  {
    KILO_TELEMETRY_LEVEL: 'off',
    KILO_DISABLE_SESSION_INGEST: '1',
    KILO_DISABLE_PRESENCE: '1',
    KILO_DISABLE_CODEBASE_INDEXING: '1',
    KILO_NO_DAEMON: '1',
  },
  // When a snapshot is slow, Kilo asks the user what to do.
  { snapshot: false },
)

/** OpenCode or a fork of it, whose folders and variables are named after its program. */
function clientFor(program: string, path: string, env = {}, config = {}): Client {
  const prefix = program.toUpperCase()
  return {
    executable: installed(path),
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

    prepare({ home, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
      // It can exit while holding a lock, and the next run would wait a minute for that to expire.
      rmSync(join(home, `.local/state/${program}/locks`), { recursive: true, force: true })
      return {
        args: [
          ...(terminal ? [] : ['run']),
          ...(bypassPermissions ? ['--auto'] : []),
          ...(resume ? ['--continue'] : []),
          ...args,
          ...(terminal ? [`--prompt=${prompt}`] : ['--', prompt]),
        ],
        env: {
          [`${prefix}_CONFIG_CONTENT`]: JSON.stringify({ ...CONFIG, ...config }),
          [`${prefix}_DISABLE_AUTOUPDATE`]: '1',
          [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: '1',
          [`${prefix}_DISABLE_LSP_DOWNLOAD`]: '1',
          [`${prefix}_DISABLE_MODELS_FETCH`]: '1',
          // It tries to install its plugin SDK at every start; this makes that fail at once.
          npm_config_offline: 'true',
          ...env,
        },
      }
    },

    addMcpServer(home, name, command) {
      setJson(join(home, `.config/${program}/${program}.json`), ['mcp', name], {
        type: 'local',
        command,
      })
    },
  }
}
