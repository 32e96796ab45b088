import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  type Capabilities,
  type HookCommand,
  type Host,
  type Machine,
  nativeNames,
} from '../../core/host.ts'
import { builtFile } from '../../system/package.ts'
import { mcpServer } from '../mcp-server.ts'
import { jsonReply, refusal } from '../replies.ts'
import { decode } from './decode.ts'
import type { Wiring } from './protocol.ts'
import { rehearse } from './rehearse.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['session.created', 'session.compacted'],
    effects: ['context', 'env', 'message'],
    note: 'fires with the first prompt',
  },
  prompt: {
    native: ['chat.message'],
    effects: ['context', 'block', 'message'],
    note: 'OpenCode also reports a blocked prompt as a server error',
  },
  'pre-tool': {
    native: ['tool.execute.before'],
    effects: ['deny', 'message'],
    note: 'does not see a file attached to a prompt',
  },
  'post-tool': { native: ['tool.execute.after'], effects: ['context', 'message'] },
  'pre-compact': { native: ['experimental.session.compacting'], effects: ['context', 'message'] },
  'subagent-start': { native: ['session.created.child'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['session.idle.child'], effects: ['message'] },
  'turn-end': {
    native: ['session.idle'],
    effects: ['continue', 'message'],
    note: '`opencode run` may exit before it takes up a continuation',
  },
  'session-end': { native: ['dispose'], effects: [], note: 'fires when OpenCode exits' },
}

const SH = { program: '/bin/sh', flags: ['-c'] }
const POWERSHELL = {
  program: 'powershell.exe',
  flags: ['-NoProfile', '-NonInteractive', '-Command'],
}

function configDirectory({ home, env }: Machine): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')
}

function pluginSource({ platform }: Machine, entry: HookCommand): string {
  const [shell, command] =
    platform === 'win32' ? [POWERSHELL, entry.powershell] : [SH, entry.command]
  const natives = nativeNames(capabilities)
  const commands = Object.fromEntries(natives.map((native) => [native, command(native)]))
  const wiring: Wiring = { shell, commands, timeoutSeconds: entry.timeoutSeconds }
  return [
    '// Written by `belay init`, and removed by `belay uninstall`.',
    `const BELAY_WIRING = ${JSON.stringify(wiring, null, 2)};`,
    readFileSync(builtFile('opencode-client.js'), 'utf8'),
  ].join('\n')
}

export const opencode: Host = {
  id: 'opencode',
  title: 'OpenCode',
  protocol: {
    capabilities,
    // OpenCode has no cap of its own. This one gives a plugin the room it has elsewhere.
    contextCap: { size: 10_000, unit: 'characters' },
    variables: [],
    decode,
    // The reader is Belay's own client, so a directive goes as it is.
    encode: (directive) =>
      directive.verdict ? refusal(directive, directive.verdict.reason) : jsonReply(directive),
    callerLink: { by: 'stamp' },
    samplePayload: rehearse,
  },
  install: {
    program: 'opencode',
    shellVariables: ['OPENCODE', 'OPENCODE_PID'],
    configDirectory,
    wires: (machine, entry) => [
      {
        kind: 'file',
        file: join(configDirectory(machine), 'plugins', 'belay.js'),
        content: pluginSource(machine, entry),
      },
      mcpServer(
        join(configDirectory(machine), 'opencode.json'),
        { type: 'local', command: [entry.mcp.command, ...entry.mcp.args] },
        'mcp',
      ),
    ],
    rejectsJsonWith: [],
  },
}
