import { readFileSync } from 'node:fs'
import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { builtFile } from '../../system/package.ts'
import type { PackageConfig } from './client/packaged.ts'

const MODULE = `${PLUGIN_FOLDER}/hooks/opencode.js`

export const packaging: HostPackaging = {
  files({ name, version, description, events, hasTools, hasSkills }) {
    const config: PackageConfig = { name, events: Object.fromEntries(events), hasTools, hasSkills }
    const client = readFileSync(builtFile('opencode-packaged.js'), 'utf8')
    return {
      // It has no scripts, which would make an install from git fail.
      'package.json': {
        name,
        version,
        description,
        type: 'module',
        exports: { './server': `./${MODULE}` },
      },
      [MODULE]: `const BELAY_PACKAGE = ${JSON.stringify(config, null, 2)};\n${client}`,
    }
  },
  commands: (name) => ({
    install: [`opencode plugin -g ${name}@git+URL`],
    update: [`opencode plugin -g -f ${name}@git+URL#TAG`],
    remove: [],
  }),
  note:
    'OpenCode updates only to a tag that it has not seen. To remove the plugin, take it out of ' +
    '`plugin` in `~/.config/opencode/opencode.json`.',
}
