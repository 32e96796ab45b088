import { join } from 'node:path'
import type { Capabilities, HookCommand, Host, Machine } from '../../core/host.ts'
import { unexpandable } from '../../system/quote.ts'
import { groupedHooks } from '../grouped-hooks.ts'
import { mcpServer } from '../mcp-server.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { HOOK_NAME, switchesOff } from './obstacles.ts'
import { transcript } from './transcript.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['SessionStart'],
    effects: ['context', 'message'],
    note: 'does not fire again after a compaction',
  },
  prompt: { native: ['BeforeAgent'], effects: ['context', 'block', 'message'] },
  // Its `ask` hangs a headless run, and nothing tells a hook which kind of run it is in.
  'pre-tool': {
    native: ['BeforeTool'],
    effects: ['deny', 'message'],
    note: "does not see a file named with @ in a prompt; a subagent's calls have no `agent`",
  },
  'post-tool': { native: ['AfterTool'], effects: ['context', 'message'] },
  'pre-compact': {
    native: ['PreCompress'],
    effects: ['message'],
    isPartial: true,
    note: 'only for /compress',
  },
  'turn-end': { native: ['AfterAgent'], effects: ['continue', 'message'] },
  'session-end': { native: ['SessionEnd'], effects: [] },
}

function configDirectory({ home, env }: Machine): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini')
}

function settingsFile(machine: Machine): string {
  return join(configDirectory(machine), 'settings.json')
}

function commandFor(native: string, entry: HookCommand, { platform }: Machine): string {
  if (platform === 'win32') return entry.powershell(native)
  return unexpandable(entry.command(native))
}

export const geminiCli: Host = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  protocol: {
    capabilities,
    contextCap: { size: 60_000, unit: 'bytes' },
    variables: [],
    decode,
    encode,
    callerLink: { by: 'stamp' },
    samplePayload: (event) => ({
      ...rehearse(event, capabilities, 'run_shell_command'),
      ...('reply' in event && { prompt_response: event.reply }),
    }),
  },
  install: {
    program: 'gemini',
    shellVariables: ['GEMINI_CLI'],
    configDirectory,
    wires: (machine, entry) => [
      ...groupedHooks(settingsFile(machine), capabilities, (native) => ({
        name: HOOK_NAME,
        command: commandFor(native, entry, machine),
        timeout: entry.timeoutSeconds * 1000,
      })),
      mcpServer(settingsFile(machine), entry.mcp),
    ],
    rejectsJsonWith: ['byte order mark'],
    obstacles: (machine, folder) =>
      switchesOff([configDirectory(machine), join(folder, '.gemini')]),
  },
  transcript,
}
