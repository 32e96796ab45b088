import type { Host } from '../../core/host.ts'
import { install } from './install.ts'
import { protocol } from './protocol.ts'
import { transcript } from './transcript.ts'

export const geminiCli: Host = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  protocol,
  install,
  transcript,
}
