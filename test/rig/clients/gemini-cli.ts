import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { geminiContent } from '../protocols/gemini-content.ts'
import { setJson } from '../settings.ts'
import { type Client, installed } from './client.ts'

const SETTINGS = '.gemini/settings.json'

export const geminiCli: Client = {
  executable: installed('@google/gemini-cli/bundle/gemini.js'),
  protocol: geminiContent,

  dialect: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (path, content) => ({ name: 'write_file', input: { file_path: path, content } }),
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
    subagent: (prompt) => [{ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }],
    subagentAnswer: (response) => ({ name: 'complete_task', input: { result: { response } } }),
    fullContextTokens: 900_000,
  },

  prepare({ home, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
    // No flag or variable sets these two.
    setJson(join(home, SETTINGS), ['security', 'auth', 'selectedType'], 'gemini-api-key')
    setJson(join(home, SETTINGS), ['privacy', 'usageStatisticsEnabled'], false)
    return {
      args: [
        ...['--model', 'gemini-2.5-pro'],
        ...(bypassPermissions ? ['--approval-mode', 'yolo'] : []),
        ...(resume ? ['--resume', 'latest'] : []),
        ...args,
        `--${terminal ? 'prompt-interactive' : 'prompt'}=${prompt}`,
      ],
      env: {
        GOOGLE_GEMINI_BASE_URL: MODEL_URL,
        GEMINI_API_KEY: DUMMY_KEY,
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        GEMINI_CLI_NO_RELAUNCH: 'true',
      },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    setJson(join(home, SETTINGS), ['mcpServers', name], { command, args })
  },
}
