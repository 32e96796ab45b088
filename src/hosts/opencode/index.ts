import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'

export const opencode: Host = { id: 'opencode', title: 'OpenCode', protocol, install }
