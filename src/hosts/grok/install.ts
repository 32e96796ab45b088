import { join } from 'node:path'
import { UserError } from '../../core/errors.ts'
import type { HostInstall } from '../../core/host.ts'

export const install: HostInstall = {
  program: 'grok',
  shellVariables: [],
  configDirectory: ({ home }) => join(home, '.grok'),
  wires() {
    throw new UserError('Grok runs the hooks of other hosts. Wire claude-code or cursor instead.')
  },
  rejectsJsonWith: [],
}
