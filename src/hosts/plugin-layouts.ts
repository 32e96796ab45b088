/** Where hosts look inside a plugin package. Every path is in lower case. */

/** From a plugin's folder. When several declare hooks, the earliest is the one that may. */
export const MANIFEST_PATHS = [
  '.claude-plugin/plugin.json',
  '.codex-plugin/plugin.json',
  '.cursor-plugin/plugin.json',
  '.factory-plugin/plugin.json',
  '.grok-plugin/plugin.json',
  '.kimi-plugin/plugin.json',
  '.github/plugin/plugin.json',
  '.plugin/plugin.json',
  'gemini-extension.json',
  'qwen-extension.json',
  'kimi.plugin.json',
  'plugin.json',
]

/** From a marketplace's folder. */
export const MARKETPLACE_PATHS = [
  '.claude-plugin/marketplace.json',
  '.codex-plugin/marketplace.json',
  '.cursor-plugin/marketplace.json',
  '.factory-plugin/marketplace.json',
  '.grok-plugin/marketplace.json',
  '.agents/plugins/marketplace.json',
  '.github/plugin/marketplace.json',
  '.plugin/marketplace.json',
  'marketplace.json',
]

export const HOOKS_FOLDERS = ['hooks', 'com.github.copilot/hooks']

/** Files that load although no manifest names them, and the hosts that load each. */
export const DEFAULT_HOOK_FILES = new Map([
  ['hooks/hooks.json', 'Claude Code, Codex, Copilot, Cursor, Droid, Gemini CLI, Grok and VS Code'],
  ['hooks.json', 'Antigravity and Copilot'],
  ['com.github.copilot/hooks/hooks.json', 'Copilot'],
])

/** The fields that a handler needs, and the unit of its `timeout`. */
export interface HookFormat {
  fields: string[]
  unitsPerSecond: number
}

export const COMMON_FORMAT: HookFormat = {
  fields: ['type', 'command', 'timeout'],
  unitsPerSecond: 1,
}

/** Gemini CLI installs the root of a repository, and takes hooks from one file there and no other. */
export const ROOT_EXTENSION = {
  manifest: 'gemini-extension.json',
  hookFile: 'hooks/hooks.json',
  format: { fields: [...COMMON_FORMAT.fields, 'name'], unitsPerSecond: 1000 },
  /** Its fork loads that file too, unless this manifest names another. */
  forkManifest: 'qwen-extension.json',
}

/** Files that declare monitors or language servers although no manifest names them. */
export const BACKGROUND_FILES = [
  'monitors/monitors.json',
  '.lsp.json',
  'lsp.json',
  '.github/lsp.json',
  'com.github.copilot/lsp.json',
]

/** Fields that declare them, in a manifest or a marketplace entry, or under its `experimental`. */
export const BACKGROUND_FIELDS = ['monitors', 'lspServers']

/** Fields that name Markdown files, or folders of them, whose front matter may declare hooks. */
export const FRONT_MATTER_FIELDS = ['agents', 'commands', 'skills']

/** Where such files are loaded from although no manifest names them. */
export const FRONT_MATTER_PATHS = [...FRONT_MATTER_FIELDS, 'skill.md', 'com.github.copilot']

/** Fields of a manifest or a marketplace entry that hold paths into the plugin, beside `hooks`. */
export const PATH_FIELDS = [
  'agents',
  'apps',
  'commands',
  'contextFileName',
  'lspServers',
  'mcpServers',
  'outputStyles',
  'rules',
  'skills',
]

/** What a hook's command calls the plugin's folder. */
export const ROOT_VARIABLES = [
  'CLAUDE_PLUGIN_ROOT',
  'PLUGIN_ROOT',
  'CURSOR_PLUGIN_ROOT',
  'DROID_PLUGIN_ROOT',
  'GROK_PLUGIN_ROOT',
  'KIMI_PLUGIN_ROOT',
  'extensionPath',
]
