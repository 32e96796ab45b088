import type { Host } from '../../core/host.ts'
import { installFor } from './install.ts'
import { protocol } from './protocol.ts'
import { sessionDatabaseFor } from './session-database.ts'

export const opencode: Host = {
  id: 'opencode',
  title: 'OpenCode',
  protocol,
  install: installFor('opencode', protocol, 'settings'),
  sessionDatabase: sessionDatabaseFor('opencode'),
}
