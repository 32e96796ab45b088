import { join } from 'node:path'
import type { Capabilities, Host, Machine } from '../../core/host.ts'
import { switchesOff } from '../all-hooks-off.ts'
import { groupedHooks } from '../grouped-hooks.ts'
import { mcpServer } from '../mcp-server.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { transcript } from './transcript.ts'

const capabilities: Capabilities = {
  'session-start': { native: ['SessionStart'], effects: ['context', 'env', 'message'] },
  prompt: { native: ['UserPromptSubmit'], effects: ['context', 'block', 'message'] },
  'pre-tool': { native: ['PreToolUse'], effects: ['context', 'deny', 'ask', 'message'] },
  'post-tool': { native: ['PostToolUse', 'PostToolUseFailure'], effects: ['context', 'message'] },
  cd: { native: ['CwdChanged'], effects: ['env', 'message'] },
  'pre-compact': { native: ['PreCompact'], effects: ['context', 'block'] },
  'subagent-start': { native: ['SubagentStart'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['SubagentStop'], effects: ['continue', 'message'] },
  'turn-end': { native: ['Stop'], effects: ['continue', 'message'] },
  'session-end': { native: ['SessionEnd'], effects: [] },
}

function configDirectory({ home, env }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, '.claude')
}

/** MCP servers are kept here, and not in the settings. */
function stateFile({ home, env }: Machine): string {
  return join(env.CLAUDE_CONFIG_DIR || home, '.claude.json')
}

export const claudeCode: Host = {
  id: 'claude-code',
  title: 'Claude Code',
  protocol: {
    capabilities,
    contextCap: { size: 10_000, unit: 'characters' },
    variables: ['CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_ENV_FILE', 'CLAUDE_PROJECT_DIR'],
    decode,
    encode,
    callerLink: { by: 'id', key: 'claudecode/toolUseId' },
    hooksRunByOthers: true,
    samplePayload: (event) => rehearse(event, capabilities, 'Bash'),
  },
  install: {
    program: 'claude',
    shellVariables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID'],
    configDirectory,
    wires: (machine, entry) => [
      ...groupedHooks(join(configDirectory(machine), 'settings.json'), capabilities, (native) => ({
        // Git Bash is optional on Windows, and PowerShell is always there.
        ...(machine.platform === 'win32'
          ? { command: entry.powershell(native), shell: 'powershell' }
          : { command: entry.command(native) }),
        timeout: entry.timeoutSeconds,
      })),
      mcpServer(stateFile(machine), { type: 'stdio', ...entry.mcp }),
    ],
    rejectsJsonWith: ['comments'],
    obstacles: (machine, folder) =>
      switchesOff([configDirectory(machine), join(folder, '.claude')]),
  },
  transcript,
}
