import type { HostPackaging } from '../../core/host-packaging.ts'
import { moduleFiles } from '../in-process/packaging.ts'

export const packaging: HostPackaging = {
  files: (plugin) =>
    moduleFiles(plugin, 'cline', (module) => ({ cline: { plugins: [{ paths: [module] }] } })),
  commands: (name) => ({
    install: ['cline plugin install --git URL'],
    update: ['cline plugin install --force --git URL'],
    remove: [`cline plugin uninstall ${name}`],
  }),
}
