// Apart from the hosts themselves, so that answering an event loads none of their packaging.
import { type Host, type Machine, MCP_SERVER } from '../core/host.ts'
import type { HostPackaging } from '../core/host-packaging.ts'
import { claudeCode } from './claude-code/index.ts'
import { packaging as forClaudeCode } from './claude-code/packaging.ts'
import { cline } from './cline/index.ts'
import { packaging as forCline } from './cline/packaging.ts'
import { codex } from './codex/index.ts'
import { packaging as forCodex } from './codex/packaging.ts'
import { copilot } from './copilot/index.ts'
import { packaging as forCopilot } from './copilot/packaging.ts'
import { cursor } from './cursor/index.ts'
import { packaging as forCursor } from './cursor/packaging.ts'
import { geminiCli } from './gemini-cli/index.ts'
import { packaging as forGeminiCli } from './gemini-cli/packaging.ts'
import { kilo } from './kilo/index.ts'
import { packaging as forKilo } from './kilo/packaging.ts'
import { opencode } from './opencode/index.ts'
import { packaging as forOpencode } from './opencode/packaging.ts'
import { pi } from './pi/index.ts'
import { packaging as forPi } from './pi/packaging.ts'
import { qwen } from './qwen/index.ts'
import { packaging as forQwen } from './qwen/packaging.ts'

export interface PackagedHost {
  host: Host
  packaging: HostPackaging
}

/** The hosts that a plugin is built for. */
export const PACKAGED: readonly PackagedHost[] = [
  { host: claudeCode, packaging: forClaudeCode },
  { host: codex, packaging: forCodex },
  { host: geminiCli, packaging: forGeminiCli },
  { host: copilot, packaging: forCopilot },
  { host: opencode, packaging: forOpencode },
  { host: cursor, packaging: forCursor },
  { host: pi, packaging: forPi },
  { host: qwen, packaging: forQwen },
  { host: kilo, packaging: forKilo },
  { host: cline, packaging: forCline },
]

/** The name of Belay's own plugin, which is also that of its server. */
export const OWN_PLUGIN = MCP_SERVER

export function hasOwnPlugin(host: Host, machine: Machine): boolean {
  try {
    return packagingOf(host)?.hasPlugin?.(OWN_PLUGIN, machine) ?? false
  } catch {
    // A host loads no plugin from settings that cannot be read.
    return false
  }
}

/** What keeps Belay's own plugin from running in this folder. */
export function ownPluginObstacles(host: Host, machine: Machine, folder: string): string[] {
  return packagingOf(host)?.obstacles?.(OWN_PLUGIN, machine, folder) ?? []
}

function packagingOf(host: Host): HostPackaging | undefined {
  return PACKAGED.find((each) => each.host === host)?.packaging
}
