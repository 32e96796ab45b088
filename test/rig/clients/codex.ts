import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { readText, writeAtomically } from '../../../src/system/files.ts'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { openaiResponses } from '../protocols/openai-responses.ts'
import type { ToolCall } from '../script.ts'
import { type Client, installed } from './client.ts'

const OVERRIDES = [
  'model_provider="scripted"',
  'model_providers.scripted.name="scripted"',
  `model_providers.scripted.base_url="${MODEL_URL}/v1"`,
  'model_providers.scripted.env_key="SCRIPTED_API_KEY"',
  'model_providers.scripted.request_max_retries=0',
  'model_providers.scripted.stream_max_retries=0',
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
]

/** The default model reaches its tools through JavaScript that it hands to `exec`. */
function viaScript(tool: string, input: unknown): ToolCall {
  return { name: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` }
}

function shell(cmd: string): ToolCall {
  return viaScript('exec_command', { cmd, login: false })
}

function patchThatAdds(path: string, content: string): string {
  const lines = content.replace(/\n$/, '').split('\n')
  const added = lines.map((line) => `+${line}`)
  return ['*** Begin Patch', `*** Add File: ${path}`, ...added, '*** End Patch'].join('\n')
}

function collaboration(name: string, input: ToolCall['input']): ToolCall {
  return { namespace: 'collaboration', name, input }
}

export const codex: Client = {
  executable: installed('@openai/codex/bin/codex.js'),
  protocol: openaiResponses,

  dialect: {
    shell,
    write: (path, content) => viaScript('apply_patch', patchThatAdds(path, content)),
    read: (path) => shell(`cat '${path.replaceAll("'", "'\\''")}'`),
    mcp: (server, tool, input) => viaScript(`mcp__${server}__${tool}`.replace(/\W/g, '_'), input),
    subagent: (message) => [
      collaboration('spawn_agent', {
        message,
        task_name: `task_${randomBytes(4).toString('hex')}`,
        fork_turns: 'none',
      }),
      collaboration('wait_agent', { timeout_ms: 120_000 }),
    ],
    fullContextTokens: 990_000,
  },

  prepare: ({
    cwd,
    prompt,
    resume,
    bypassHookTrust = true,
    bypassPermissions = true,
    terminal,
    args = [],
  }) => ({
    args: [
      ...OVERRIDES.flatMap((override) => ['--config', override]),
      ...(terminal
        ? ['--config', `projects={"${cwd}"={trust_level="trusted"}}`]
        : ['exec', '--json', '--skip-git-repo-check']),
      ...(bypassPermissions ? ['--dangerously-bypass-approvals-and-sandbox'] : []),
      ...(bypassHookTrust ? ['--dangerously-bypass-hook-trust'] : []),
      ...args,
      ...(resume ? ['resume', '--last'] : []),
      ...['--', prompt],
    ],
    env: { SCRIPTED_API_KEY: DUMMY_KEY },
  }),

  addMcpServer(home, name, [command, ...args]) {
    const file = join(home, '.codex/config.toml')
    const table = stringify({ mcp_servers: { [name]: { command, args } } })
    writeAtomically(file, `${readText(file) ?? ''}\n${table}\n`)
  },
}
