import type { HostPackaging } from '../../core/host-packaging.ts'
import { moduleFiles } from '../in-process/packaging.ts'

export const packaging: HostPackaging = {
  files: (plugin) =>
    moduleFiles(plugin, 'pi', (module) => ({
      pi: { extensions: [module], skills: plugin.hasSkills ? ['./skills'] : [] },
    })),
  commands: () => ({
    install: ['pi install URL'],
    update: ['pi update URL'],
    remove: ['pi remove URL'],
  }),
}
