import { join } from 'node:path'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { anthropicMessages } from '../protocols/anthropic-messages.ts'
import { setJson } from '../settings.ts'
import { type Client, installed, PLATFORM } from './client.ts'

export const claudeCode: Client = {
  executable: installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
  protocol: anthropicMessages,

  dialect: {
    shell: (command) => ({ name: 'Bash', input: { command } }),
    write: (path, content) => ({ name: 'Write', input: { file_path: path, content } }),
    read: (path) => ({ name: 'Read', input: { file_path: path } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    subagent: (prompt) => [
      {
        name: 'Agent',
        input: {
          prompt,
          description: 'Scripted task',
          subagent_type: 'general-purpose',
          run_in_background: false,
        },
      },
    ],
    fullContextTokens: 990_000,
  },

  prepare({ home, cwd, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
    if (terminal) {
      const file = join(home, '.claude.json')
      setJson(file, ['hasCompletedOnboarding'], true)
      setJson(file, ['customApiKeyResponses', 'approved'], [DUMMY_KEY.slice(-20)])
      setJson(file, ['projects', cwd, 'hasTrustDialogAccepted'], true)
    }
    return {
      args: [
        ...(terminal ? [] : ['--print', '--output-format', 'stream-json', '--verbose']),
        ...(bypassPermissions ? ['--permission-mode', 'bypassPermissions'] : []),
        ...(resume ? ['--continue'] : []),
        ...args,
        ...['--', prompt],
      ],
      env: {
        ANTHROPIC_BASE_URL: MODEL_URL,
        ANTHROPIC_API_KEY: DUMMY_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        // The namespace's user is root, who gets this permission mode only in a declared sandbox.
        IS_SANDBOX: '1',
      },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    setJson(join(home, '.claude.json'), ['mcpServers', name], { type: 'stdio', command, args })
  },
}
