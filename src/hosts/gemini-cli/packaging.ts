import { type HostPackaging, MCP_SCRIPT, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { hookCommand, hookFile } from '../claude-format/packaging.ts'

const ROOT = `\${extensionPath}/${PLUGIN_FOLDER}`

export const packaging: HostPackaging = {
  files(plugin) {
    const { name, version, description, hasTools, variables } = plugin
    // Gemini hides variables that look like secrets from a server, unless they are named here.
    const env = Object.fromEntries(variables.map((each) => [each, `\${${each}}`]))
    const server = { command: 'node', args: [`${ROOT}/${MCP_SCRIPT}`], env }
    return {
      'gemini-extension.json': {
        name,
        version,
        description,
        ...(hasTools && { mcpServers: { [name]: server } }),
      },
      'hooks/hooks.json': hookFile(plugin, (native, seconds) => ({
        name,
        command: hookCommand(ROOT, 'gemini-cli', native),
        timeout: seconds * 1000,
      })),
    }
  },
  commands: (name) => ({
    install: ['gemini extensions install URL'],
    update: [`gemini extensions update ${name}`],
    remove: [`gemini extensions uninstall ${name}`],
  }),
}
