import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { setJson } from '../settings.ts'
import { CLIENTS_FOLDER, type Client, installed, PLATFORM } from './client.ts'

const description = 'Scripted step'

export const copilot: Client = {
  executable: installed(`@github/copilot-${PLATFORM}/copilot`),
  protocol: openaiChat,

  dialect: {
    shell: (command) => ({ name: 'bash', input: { command, description } }),
    write: (path, content) => ({ name: 'create', input: { path, file_text: content } }),
    read: (path) => ({ name: 'view', input: { path } }),
    mcp: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
    subagent: (prompt) => [
      {
        name: 'task',
        input: { prompt, description, name: 'helper', agent_type: 'general-purpose', mode: 'sync' },
      },
    ],
    fullContextTokens: 127_000,
  },

  prepare({ home, cwd, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
    if (terminal) setJson(join(home, '.copilot/config.json'), ['trustedFolders'], [cwd])
    return {
      args: [
        ...(bypassPermissions ? ['--allow-all'] : []),
        ...(resume ? ['--continue'] : []),
        ...args,
        `--${terminal ? 'interactive' : 'prompt'}=${prompt}`,
      ],
      env: {
        COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
        COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
        COPILOT_MODEL: 'scripted',
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        // Trusts the folder too, which `--trust-folder` does only for a new session.
        ...(bypassPermissions && { COPILOT_ALLOW_ALL: 'true' }),
        // The executable would unpack some 200 MB into every new home.
        COPILOT_PKG_CACHE_HOME: join(CLIENTS_FOLDER, '.cache/copilot'),
      },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    const server = { type: 'local', command, args, tools: ['*'] }
    setJson(join(home, '.copilot/mcp-config.json'), ['mcpServers', name], server)
  },
}
