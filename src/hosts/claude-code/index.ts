import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'
import { transcript } from './transcript.ts'

export const claudeCode: Host = {
  id: 'claude-code',
  title: 'Claude Code',
  protocol,
  install,
  transcript,
}
