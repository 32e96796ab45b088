import { description, version as ownVersion } from '../../package.json'
import { nativeEvents } from '../core/host.ts'
import { PLUGIN_FOLDER } from '../core/host-packaging.ts'
import { OWN_PLUGIN, PACKAGED } from '../hosts/packaged.ts'
import { HOOK_TIMEOUT_SECONDS } from '../launcher/install.ts'
import { NEEDS, startScript } from '../launcher/plugin/script.ts'
import { builtFile } from '../system/package.ts'
import type { Build, BuildOptions } from './index.ts'
import { placedIn, readFolder } from './output.ts'
import { jsonText, writeRepository } from './repository.ts'

const SCRIPT = 'hooks/start.sh'
const INTRODUCTION = `It needs \`sh\`, and ${NEEDS}.
From the first session on, the guard, undo and the audit trail are on, and the command is
\`~/.belay/bin/belay\`. No prompt or reply is kept until you run
\`~/.belay/bin/belay memory capture on\`.`

/** Writes Belay itself, as it is installed here, as a plugin. */
export function buildSelf(options: BuildOptions): Build {
  const hosts = PACKAGED.filter(({ packaging }) => packaging.hasPlugin)
  const code = placedIn('belay', readFolder(builtFile('.')))
  const version = writeRepository(options.out, {
    name: OWN_PLUGIN,
    release: options.release ?? ownVersion,
    hosts,
    introduction: INTRODUCTION,
    sharedFiles: (version) =>
      placedIn(
        PLUGIN_FOLDER,
        new Map(code)
          .set('belay/package.json', jsonText({ version, type: 'module' }))
          .set(SCRIPT, startScript(version, hosts)),
      ),
    packageFor: (host) => ({
      description: options.description ?? description,
      author: options.author ?? 'Belay',
      variables: ['BELAY_OFF'],
      hasTools: true,
      hasSkills: false,
      events: new Map([...nativeEvents(host).keys()].map((each) => [each, HOOK_TIMEOUT_SECONDS])),
      // A shell, since the relay answers in a fraction of the time that Node takes to start.
      hookCommand: (root, native) => `sh "${root}/${SCRIPT}" ${host.id} ${native}`,
      server: (root) => ({ command: 'sh', args: [`${root}/${SCRIPT}`, host.id, 'mcp'] }),
    }),
  })
  return { name: OWN_PLUGIN, version, limits: new Map(hosts.map(({ host }) => [host.title, []])) }
}
