import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'

export const grok: Host = { id: 'grok', title: 'Grok', protocol, install }
