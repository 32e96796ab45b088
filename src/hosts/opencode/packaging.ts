import type { HostPackaging } from '../../core/host-packaging.ts'
import { moduleFiles } from '../in-process/packaging.ts'

export const packaging = packagingFor('opencode')

/** For OpenCode or a fork of it, which all load one module. */
export function packagingFor(program: string): HostPackaging {
  return {
    files: (plugin) =>
      moduleFiles(plugin, 'opencode', (module) => ({ exports: { './server': module } })),
    commands: (name) => ({
      install: [`${program} plugin -g ${name}@git+URL`],
      update: [`${program} plugin -g -f ${name}@git+URL#TAG`],
      remove: [],
    }),
    note:
      'It updates only to a tag that it has not seen. To remove the plugin, take it out of ' +
      `\`plugin\` in \`~/.config/${program}/opencode.json\`.`,
  }
}
