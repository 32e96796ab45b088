import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'
import { transcript } from './transcript.ts'

export const pi: Host = { id: 'pi', title: 'pi', protocol, install, transcript }
