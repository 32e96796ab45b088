import type { Host } from '../../core/host.ts'
import { installFor } from '../opencode/install.ts'
import { protocolFor } from '../opencode/protocol.ts'
import { sessionDatabaseFor } from '../opencode/session-database.ts'
import { TOOLS } from './tools.ts'

const protocol = protocolFor('Kilo', 'kilo', TOOLS)

/** A fork of OpenCode, which loads the same plugin. */
export const kilo: Host = {
  id: 'kilo',
  title: 'Kilo',
  protocol,
  // If Kilo finds settings at its first start, it lets every shell command run unasked.
  install: installFor('kilo', protocol, 'plugin'),
  sessionDatabase: sessionDatabaseFor('kilo'),
}
