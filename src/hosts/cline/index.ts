import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'
import { transcript } from './transcript.ts'

export const cline: Host = { id: 'cline', title: 'Cline', protocol, install, transcript }
