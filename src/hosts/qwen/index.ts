import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'
import { transcript } from './transcript.ts'

export const qwen: Host = { id: 'qwen', title: 'Qwen Code', protocol, install, transcript }
