import { join } from 'node:path'
import type { Entry, Host, Machine } from '../../core/host.ts'
import { groupedHooks } from '../grouped-hooks.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { HOOK_NAME, switchesOff } from './obstacles.ts'
import { transcript } from './transcript.ts'

const capabilities: Host['capabilities'] = {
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
  'pre-compact': { native: ['PreCompress'], effects: ['message'], note: 'only for /compress' },
  'turn-end': { native: ['AfterAgent'], effects: ['continue', 'message'] },
  'session-end': { native: ['SessionEnd'], effects: [] },
}

function configDirectory({ home, env }: Machine): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini')
}

function commandFor(native: string, entry: Entry, { platform }: Machine): string {
  if (platform === 'win32') return entry.powershell(native)
  // Gemini expands `$NAME` in its settings, even in a quoted path. Empty quotes break the name up.
  return entry.command(native).replace(/\$(?=[\w{])/g, () => "$''")
}

export const geminiCli: Host = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  program: 'gemini',
  capabilities,
  contextCap: { size: 60_000, unit: 'bytes' },
  variables: [],
  decode,
  encode,
  rehearse: (event) => ({
    ...rehearse(event, capabilities, 'run_shell_command'),
    ...('reply' in event && { prompt_response: event.reply }),
  }),
  transcript,
  configDirectory,
  chokesOn: ['byte order mark'],
  obstacles: (machine, folder) => switchesOff([configDirectory(machine), join(folder, '.gemini')]),
  wires: (machine, entry) =>
    groupedHooks(join(configDirectory(machine), 'settings.json'), capabilities, (native) => ({
      name: HOOK_NAME,
      command: commandFor(native, entry, machine),
      timeout: entry.timeoutSeconds * 1000,
    })),
}
