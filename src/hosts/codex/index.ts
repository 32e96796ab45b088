import { join } from 'node:path'
import { type Capabilities, type Host, type Machine, MCP_SERVER } from '../../core/host.ts'
import { inAccountShell } from '../account-shell.ts'
import { groupedHooks } from '../grouped-hooks.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { transcript } from './transcript.ts'
import { isTrusted, switchesOff } from './trust.ts'

const SESSION_END_LIMIT_SECONDS = 3

const capabilities: Capabilities = {
  'session-start': {
    native: ['SessionStart'],
    effects: ['context', 'message'],
    note: 'fires with the first prompt',
  },
  prompt: { native: ['UserPromptSubmit'], effects: ['context', 'block', 'message'] },
  'pre-tool': {
    native: ['PreToolUse'],
    effects: ['context', 'deny', 'message'],
    note: 'does not see text typed into a running shell',
  },
  'post-tool': {
    native: ['PostToolUse'],
    effects: ['context', 'message'],
    isPartial: true,
    note: 'no exit status for a shell call; a failed patch or MCP call fires nothing',
  },
  'pre-compact': {
    native: ['PreCompact'],
    effects: ['message'],
    note: 'blocking would abort the turn',
  },
  'subagent-start': { native: ['SubagentStart'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['SubagentStop'], effects: ['continue', 'message'] },
  'turn-end': { native: ['Stop'], effects: ['continue', 'message'] },
  'session-end': { native: ['SessionEnd'], effects: [], note: 'cut off after 3 s' },
}

function configDirectory({ home, env }: Machine): string {
  return env.CODEX_HOME || join(home, '.codex')
}

export const codex: Host = {
  id: 'codex',
  title: 'Codex',
  protocol: {
    capabilities,
    contextCap: { size: 10_000, unit: 'bytes' },
    variables: [],
    decode,
    encode,
    callerLink: { by: 'id', key: 'callId' },
    samplePayload: (event) => rehearse(event, capabilities, 'Bash'),
  },
  install: {
    program: 'codex',
    shellVariables: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID', 'CODEX_SANDBOX'],
    configDirectory,
    wires: (machine, entry) => [
      ...groupedHooks(join(configDirectory(machine), 'hooks.json'), capabilities, (native) => ({
        command: inAccountShell(entry.command(native), machine),
        ...(machine.platform === 'win32' && { commandWindows: entry.powershell(native) }),
        timeout: native === 'SessionEnd' ? SESSION_END_LIMIT_SECONDS : entry.timeoutSeconds,
      })),
      {
        kind: 'toml-table',
        file: join(configDirectory(machine), 'config.toml'),
        path: ['mcp_servers', MCP_SERVER],
        // Codex hands a server only the variables that are named.
        value: { ...entry.mcp, env_vars: ['BELAY_OFF'] },
      },
    ],
    rejectsJsonWith: ['comments', 'byte order mark'],
    obstacles: (machine, folder) => switchesOff([configDirectory(machine), join(folder, '.codex')]),
    isTrusted: (machine) => isTrusted(configDirectory(machine)),
    nextStep:
      'Codex skips hooks until you trust them. Start `codex` and approve them when it says ' +
      '"Hooks need review", or under /hooks. Belay never writes that trust for you.',
  },
  transcript,
}
