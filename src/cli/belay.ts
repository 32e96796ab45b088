#!/usr/bin/env node
// The `belay` command. It loads either the one-shot entry or the command line, never both.
import { refreshLauncher } from '../launcher/install.ts'
import type * as OneShot from '../runtime/one-shot.ts'
import { loadCompiled } from '../system/compiled.ts'
import { currentHome } from '../system/home.ts'
import type * as Program from './program.ts'

const [command, host, event, requestId] = process.argv.slice(2)

if (command === 'hook' && host && event && !host.startsWith('-') && !event.startsWith('-')) {
  refreshLauncher(currentHome())
  loadCompiled<typeof OneShot>('one-shot.cjs', event).answerOnce(host, event, requestId)
} else {
  loadCompiled<typeof Program>('program.cjs', 'any').main()
}
