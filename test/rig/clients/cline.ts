import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { TOO_LATE } from '../../../src/hosts/cline/client/calls.ts'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { openaiChat } from '../protocols/openai-chat.ts'
import { setJson } from '../settings.ts'
import { type Client, installed, PLATFORM } from './client.ts'

const PROVIDER = 'openai-compatible'

export const cline: Client = {
  executable: installed(`@cline/cli-${PLATFORM}/bin/cline`),
  protocol: openaiChat,

  dialect: {
    shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
    write: (path, content) => ({ name: 'editor', input: { path, new_text: content } }),
    read: (path) => ({ name: 'read_files', input: { files: [{ path }] } }),
    mcp: (server, tool, input) => ({ name: `${server}__${tool}`, input }),
    subagent: (task) => [{ name: 'spawn_agent', input: { systemPrompt: 'You help.', task } }],
    repeatsOn: TOO_LATE,
    fullContextTokens: 127_000,
  },

  prepare({ home, prompt, resume, bypassPermissions = true, terminal, args = [] }) {
    const settings = {
      provider: PROVIDER,
      apiKey: DUMMY_KEY,
      model: 'scripted',
      baseUrl: `${MODEL_URL}/v1`,
    }
    setJson(join(home, '.cline/data/settings/providers.json'), [], {
      version: 1,
      lastUsedProvider: PROVIDER,
      providers: { [PROVIDER]: { settings, updatedAt: new Date().toJSON() } },
    })
    return {
      args: [
        ...['--act', '--auto-approve', String(bypassPermissions)],
        // By default, three stopped calls in a row end the run.
        ...['--retries', '20'],
        ...(terminal ? ['--tui'] : []),
        // This works only in a terminal, and the prompt must then be typed.
        ...(resume ? ['--id', latestSession(home)] : []),
        ...args,
        // Cline takes a single word for a mistyped command.
        ...['--', `${prompt} `],
      ],
      env: {
        CLINE_NO_AUTO_UPDATE: '1',
        CLINE_TELEMETRY_DISABLED: '1',
        CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
      },
    }
  },

  addMcpServer(home, name, [command, ...args]) {
    const file = join(home, '.cline/data/settings/cline_mcp_settings.json')
    setJson(file, ['mcpServers', name], { command, args })
  },
}

/** A session's id begins with its time. */
function latestSession(home: string): string {
  return readdirSync(join(home, '.cline/data/sessions')).sort().at(-1) ?? ''
}
