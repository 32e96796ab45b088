import { join } from 'node:path'
import {
  type Capabilities,
  type HookCommand,
  type Host,
  type Machine,
  nativeNames,
} from '../../core/host.ts'
import { placeOf } from '../../system/project.ts'
import { switchesOff } from '../all-hooks-off.ts'
import { mcpServer } from '../mcp-server.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { recognise } from './dialects.ts'
import { encode } from './encode.ts'
import { configDirectory, serversFile } from './settings.ts'
import { transcript } from './transcript.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['sessionStart'],
    effects: ['context'],
    note: 'runs alongside the first prompt, and not again after a compaction',
  },
  prompt: {
    native: ['userPromptSubmitted'],
    effects: ['context', 'block'],
    note: "of several programs' hooks, only the last one's context is kept",
  },
  'pre-tool': {
    native: ['preToolUse'],
    effects: ['context', 'deny'],
    note: 'nothing tells whether a person is there to ask',
  },
  'post-tool': { native: ['postToolUse', 'postToolUseFailure'], effects: ['context'] },
  'pre-compact': { native: ['preCompact'], effects: [] },
  'subagent-start': { native: ['subagentStart'], effects: ['context'] },
  'subagent-stop': { native: ['subagentStop'], effects: ['continue'] },
  'turn-end': { native: ['agentStop'], effects: ['continue'] },
  'session-end': { native: ['sessionEnd'], effects: [] },
}

function hooksFile({ platform }: Machine, entry: HookCommand): string {
  const hooks = nativeNames(capabilities).map((native) => {
    const command =
      platform === 'win32'
        ? { powershell: entry.powershell(native) }
        : { bash: entry.command(native) }
    return [native, [{ type: 'command', ...command, timeoutSec: entry.timeoutSeconds }]]
  })
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`
}

export const copilot: Host = {
  id: 'copilot',
  title: 'Copilot CLI',
  protocol: {
    capabilities,
    contextCap: { size: 10_000, unit: 'bytes' },
    variables: ['BASH_ENV', 'COPILOT_HOME', 'COPILOT_PROJECT_DIR'],
    decode,
    encode,
    callerLink: { by: 'stamp' },
    recognise,
    samplePayload: (event) => rehearse(event, capabilities, 'bash'),
  },
  install: {
    program: 'copilot',
    shellVariables: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID'],
    configDirectory,
    wires: (machine, entry) => [
      {
        kind: 'file',
        file: join(configDirectory(machine), 'hooks', 'belay.json'),
        content: hooksFile(machine, entry),
      },
      // `tools` says which are offered to the model. It approves none.
      mcpServer(serversFile(machine), { type: 'local', ...entry.mcp, tools: ['*'] }),
    ],
    rejectsJsonWith: [],
    obstacles: (machine, folder) =>
      switchesOff([configDirectory(machine), join(placeOf(folder).worktree, '.github', 'copilot')]),
  },
  transcript,
}
