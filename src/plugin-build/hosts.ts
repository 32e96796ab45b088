import type { Host } from '../core/host.ts'
import type { HostPackaging } from '../core/host-packaging.ts'
import { claudeCode } from '../hosts/claude-code/index.ts'
import { packaging as forClaudeCode } from '../hosts/claude-code/packaging.ts'
import { codex } from '../hosts/codex/index.ts'
import { packaging as forCodex } from '../hosts/codex/packaging.ts'
import { copilot } from '../hosts/copilot/index.ts'
import { packaging as forCopilot } from '../hosts/copilot/packaging.ts'
import { geminiCli } from '../hosts/gemini-cli/index.ts'
import { packaging as forGeminiCli } from '../hosts/gemini-cli/packaging.ts'
import { opencode } from '../hosts/opencode/index.ts'
import { packaging as forOpencode } from '../hosts/opencode/packaging.ts'

/** The hosts that a plugin is built for. */
export const PACKAGED: readonly { host: Host; packaging: HostPackaging }[] = [
  { host: claudeCode, packaging: forClaudeCode },
  { host: codex, packaging: forCodex },
  { host: geminiCli, packaging: forGeminiCli },
  { host: copilot, packaging: forCopilot },
  { host: opencode, packaging: forOpencode },
]
