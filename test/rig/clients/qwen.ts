import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { pathWithNode24 } from '../path.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { setJson } from '../settings.ts'
import { type Client, installed } from './client.ts'

const SETTINGS = '.qwen/settings.json'

/** The last two send requests of their own, which would use up steps. */
const SWITCHED_OFF = [
  ['general', 'enableAutoUpdate'],
  ['privacy', 'usageStatisticsEnabled'],
  ['memory', 'enableManagedAutoMemory'],
  ['ui', 'enableFollowupSuggestions'],
]

export const qwen: Client = {
  executable: installed('.bin/qwen'),
  protocol: openaiChat,

  dialect: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (path, content) => ({ name: 'write_file', input: { file_path: path, content } }),
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    subagent: (prompt) => [
      { name: 'agent', input: { prompt, description: 'Task', subagent_type: 'general-purpose' } },
    ],
    fullContextTokens: 199_000,
  },

  prepare({ home, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
    for (const path of SWITCHED_OFF) setJson(join(home, SETTINGS), path, false)
    return {
      args: [
        ...['--auth-type', 'openai'],
        ...['--approval-mode', bypassPermissions ? 'yolo' : 'default'],
        ...(resume ? ['--continue'] : []),
        ...args,
        `--${terminal ? 'prompt-interactive' : 'prompt'}=${prompt}`,
      ],
      env: {
        PATH: pathWithNode24(),
        OPENAI_BASE_URL: `${MODEL_URL}/v1`,
        OPENAI_API_KEY: DUMMY_KEY,
        OPENAI_MODEL: 'scripted',
      },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    setJson(join(home, SETTINGS), ['mcpServers', name], { command, args })
  },
}
